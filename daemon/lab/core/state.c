#include "daemon/lab/core/state.h"

#include <sodium.h>

#include "daemon/lab/core/progress.h"
#include "db/drives.h"
#include "db/runs.h"

struct lab *state_lock(struct lab *lab)
{
    pthread_mutex_lock(&lab->lock);
    return lab;
}

void state_unlock(struct lab **lab)
{
    pthread_mutex_unlock(&(*lab)->lock);
}

static void *find_or_add(struct id_map *map, int64_t id, size_t item_bytes)
{
    int64_t *item = id_map_find(map, id);
    if (item == NULL) {
        item = memory_new(1, item_bytes);
        *item = id;
        id_map_add(map, item);
    }
    return item;
}

struct live_drive *state_drive(struct lab *lab, int64_t id)
{
    return find_or_add(&lab->drives, id, sizeof(struct live_drive));
}

struct live_bench *state_bench(struct lab *lab, int64_t id)
{
    return find_or_add(&lab->benches, id, sizeof(struct live_bench));
}

void state_clear_job(struct live_job *job)
{
    free(job->steps);
    *job = (struct live_job){0};
}

static void free_drive(void *item)
{
    struct live_drive *drive = item;
    state_clear_job(&drive->job);
    free(drive->key);
    free(drive->reason);
    free(drive);
}

static void free_bench(void *item)
{
    struct live_bench *bench = item;
    json_decref(bench->admissions);
    json_decref(bench->releases);
    free(bench->name);
    free(bench->trouble);
    free(bench);
}

void state_clear(struct lab *lab)
{
    schedule_free(TAKE(lab->scheduler));
    json_decref(TAKE(lab->damaged_runs));
    id_map_clear(&lab->drives, free_drive);
    id_map_clear(&lab->benches, free_bench);
}

static bool check_run(const struct lab *lab, const struct stored_run *run, struct error *error)
{
    const struct run_progress *progress = &run->progress;
    if (id_map_find(&lab->scheduler->drives, run->drive) == NULL)
        return error_set(error, ERROR_INVALID, "its drive is on no bench");
    if (progress->trial >= run->trial_count ||
        progress->job >= run->trials[progress->trial].job_count)
        return error_set(error, ERROR_INVALID, "it stands outside its plan");
    return true;
}

static bool restore_run(struct lab *lab, const json_t *row, uint64_t now_ns, struct error *error)
{
    int64_t quiet_ms = clock_wall_ms() - json_get_integer(row, "quiet_since_ms");
    struct stored_run run = {.id = json_get_integer(row, "id"),
                             .drive = json_get_integer(row, "drive"),
                             .priority = json_get_integer(row, "priority"),
                             .quiet_for_ns = quiet_ms > 0 ? quiet_ms * NS_PER_MS : 0};
    const json_t *progress = json_object_get(row, "progress");
    if (!json_is_object(progress))
        return error_set(error, ERROR_INVALID, "its progress is damaged");
    if (!progress_from_json(progress, &run.progress, error))
        return false;
    if (!progress_load_outlines(lab->db, run.id, &run.trials, &run.trial_count, error))
        return false;
    if (check_run(lab, &run, error)) {
        schedule_restore_run(lab->scheduler, &run, now_ns);
        return true;
    }
    for (size_t i = 0; i < run.trial_count; i++)
        free(run.trials[i].jobs);
    free(run.trials);
    return false;
}

/* One damaged run must not keep the lab from starting. */
static bool restore_or_give_up(struct lab *lab, const json_t *row, uint64_t now_ns,
                               struct error *error)
{
    if (restore_run(lab, row, now_ns, error))
        return true;
    if (error->kind == ERROR_UNAVAILABLE)
        return false;
    error_write_prefix(error, "the run cannot be taken up again");
    json_array_append_new(lab->damaged_runs,
                          json_pack("{s:O, s:o}", "run", json_object_get(row, "id"), "cause",
                                    json_text(error->message)));
    return true;
}

bool state_restore(struct lab *lab, struct error *error)
{
    LAB_LOCKED(lab);
    state_clear(lab);
    lab->damaged_runs = json_array();
    /* Below 2^53, so that every JSON reader holds a job's number exactly. */
    uint64_t first_job_number = 0;
    randombytes_buf(&first_job_number, sizeof first_job_number);
    lab->scheduler = schedule_new(first_job_number >> 12);

    uint64_t now_ns = clock_boot_ns();
    json_auto_t *drives = db_list_drive_places(lab->db, error);
    json_auto_t *runs = drives != NULL ? db_list_runs_in_progress(lab->db, error) : NULL;
    size_t index;
    const json_t *row;
    json_array_foreach (drives, index, row) {
        schedule_restore_bench(lab->scheduler, json_get_integer(row, "bench"), now_ns);
        schedule_restore_drive(lab->scheduler, json_get_integer(row, "id"),
                               json_get_integer(row, "bench"), json_get_flag(row, "simulated"));
    }
    json_array_foreach (runs, index, row)
        if (!restore_or_give_up(lab, row, now_ns, error))
            return false;
    return runs != NULL;
}
