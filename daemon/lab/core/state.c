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
    free(bench);
}

void state_clear(struct lab *lab)
{
    schedule_free(TAKE(lab->scheduler));
    id_map_clear(&lab->drives, free_drive);
    id_map_clear(&lab->benches, free_bench);
}

static bool restore_run(struct lab *lab, const json_t *row, uint64_t now_ns, struct error *error)
{
    int64_t quiet_ms = clock_wall_ms() - json_get_integer(row, "quiet_since_ms");
    struct stored_run run = {.id = json_get_integer(row, "id"),
                             .drive = json_get_integer(row, "drive"),
                             .priority = json_get_integer(row, "priority"),
                             .quiet_for_ns = quiet_ms > 0 ? quiet_ms * NS_PER_MS : 0};
    if (!progress_from_json(json_object_get(row, "progress"), &run.progress, error) ||
        !progress_load_outlines(lab->db, run.id, &run.trials, &run.trial_count, error))
        return error_prefix(error, "run %lld", (long long)run.id);
    schedule_restore_run(lab->scheduler, &run, now_ns);
    return true;
}

bool state_restore(struct lab *lab, struct error *error)
{
    LAB_LOCKED(lab);
    state_clear(lab);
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
        if (!restore_run(lab, row, now_ns, error))
            return false;
    return runs != NULL;
}
