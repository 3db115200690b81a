#include "daemon/lab/admin/attention.h"

#include "daemon/lab/core/effects.h"
#include "daemon/lab/runs/runs.h"
#include "db/attention.h"
#include "db/benches.h"
#include "proto/text.h"

json_t *lab_acknowledge_run(struct lab_context *context, int64_t id, const char *name,
                            struct error *error)
{
    if (!db_acknowledge_run(context->db, id, name, clock_wall_ms(), error))
        return NULL;
    json_auto_t *run = lab_get_run_summary(context, id, error);
    if (run == NULL || json_get_text(run, "acknowledged_at") != NULL)
        return TAKE(run);
    error_set(error, ERROR_CONFLICT, "run %lld has not failed, so there is nothing to acknowledge",
              (long long)id);
    return NULL;
}

static bool check_nothing_waits(const struct scheduled_bench *bench, const char *name,
                                struct error *error)
{
    AUTO_BUFFER struct buffer waiting = {0};
    for (const struct scheduled_drive *drive = bench->drives; drive != NULL; drive = drive->next)
        for (const struct scheduled_run *run = drive->runs; run != NULL; run = run->next)
            if (run->progress.stop != STOP_CANCEL)
                buffer_format(&waiting, "%s%lld", waiting.size > 0 ? ", " : "", (long long)run->id);
    if (waiting.size == 0)
        return true;
    return error_set(error, ERROR_CONFLICT, "first cancel the runs that wait for %s: %s", name,
                     buffer_text(&waiting));
}

/* Their agent will never say that they have stopped. */
static bool abandon_cancelled_runs(struct lab_context *context, const struct scheduled_bench *bench,
                                   struct error *error)
{
    for (const struct scheduled_drive *drive = bench->drives; drive != NULL; drive = drive->next) {
        if (drive->runs == NULL)
            continue;
        struct event event = {.type = EVENT_ABANDON, .run = drive->runs->id};
        if (!effects_of_event(context, &event, error))
            return false;
    }
    return true;
}

json_t *lab_remove_bench(struct lab_context *context, int64_t id, struct error *error)
{
    json_auto_t *stored = db_get_bench_name(context->db, id, error);
    if (stored == NULL)
        return NULL;
    const char *name = json_get_text(stored, "name");
    const struct scheduled_bench *bench = id_map_find(&context->lab->scheduler->benches, id);
    /* The scheduler knows a bench by its drives, or once it has heard it. */
    if (bench == NULL)
        return db_remove_bench(context->db, id, error) ? TAKE(stored) : NULL;
    if (bench->online) {
        error_set(error, ERROR_CONFLICT, "%s is online: stop its agent first", name);
        return NULL;
    }
    if (!check_nothing_waits(bench, name, error))
        return NULL;
    if (!abandon_cancelled_runs(context, bench, error))
        return NULL;
    return db_remove_bench(context->db, id, error) ? TAKE(stored) : NULL;
}
