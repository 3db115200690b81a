#include "daemon/lab/imports/imported_run.h"

#include "daemon/lab/results/analysis.h"
#include "db/imports.h"
#include "db/jobs.h"
#include "db/results.h"
#include "db/runs.h"
#include "db/samples.h"
#include "db/trials.h"
#include "proto/clock.h"

static bool store_step(struct db *db, int64_t job, const struct series *series, struct error *error)
{
    AUTO_STEP_REPORT struct step_report report = step_report_new();
    for (size_t i = 0; i < series->count; i++) {
        report.elapsed_ns += series->items[i].interval_ns;
        report.write_ios += series->items[i].write_ios;
        report.write_bytes += series->items[i].write_bytes;
    }
    /* Of the load only the samples are known; the rest is the least that a step must have. */
    struct step step = {.name = "measure",
                        .measured = true,
                        .length_bytes = 1,
                        .load.block_bytes = 1,
                        .load.depth = 1,
                        .load.threads = 1,
                        .duration_ns = report.elapsed_ns,
                        .sample_interval_ns = series->items[0].interval_ns};
    int64_t id = db_add_step(db, job, 0, &step, error);
    if (id == 0)
        return false;
    if (!db_store_samples(db, id, series, error))
        return false;
    json_auto_t *ended = step_report_to_json(&report);
    return db_end_step(db, id, ended, error);
}

/* As the record of one step, so that it is charted and analysed like the lab's own. */
static bool store_series(struct lab_context *context, int64_t trial, const struct series *series,
                         struct error *error)
{
    struct db *db = context->db;
    int64_t job =
        db_add_job(db, (struct job_place){.trial = trial, .attempt = 1}, 0, clock_wall_ms(), error);
    if (job == 0)
        return false;
    if (!store_step(db, job, series, error))
        return false;
    if (!db_end_job(db, job, "done", NULL, NULL, clock_wall_ms(), error))
        return false;
    return lab_analyse_trial(context, trial, 1, error);
}

static bool store_trial(struct lab_context *context, int64_t run, size_t position,
                        const json_t *trial, const struct series *series, struct error *error)
{
    const json_t *result = json_array_get(json_object_get(trial, "results"), 0);
    int64_t id =
        db_add_trial(context->db, run, position, trial, json_get_text(result, "title"), error);
    if (id == 0 || json_get_text(result, "skipped") != NULL)
        return id != 0;
    if (series->count > 0)
        return store_series(context, id, series, error);
    json_auto_t *rows = db_list_trial_results(context->db, id, error);
    if (rows == NULL)
        return false;
    return db_save_outcome(context->db, json_get_integer(json_array_get(rows, 0), "id"),
                           json_object_get(result, "outcome"), json_object_get(result, "flags"), -1,
                           error);
}

int64_t imported_run_store(struct lab_context *context, const struct upload *upload,
                           const json_t *row, struct run_origin origin, struct error *error)
{
    struct db *db = context->db;
    json_auto_t *deviations = json_array();
    json_add_remark(
        deviations, "imported",
        "It was imported from another program, so how the drive was prepared is not known.");
    struct new_run run = {.drive = origin.drive,
                          .suite = upload->import.format,
                          .deviations = deviations,
                          .note = upload->options.file_name,
                          .submitter = origin.submitter,
                          .now_ms = clock_wall_ms()};
    int64_t id = db_add_run(db, &run, error);
    if (id == 0)
        return 0;
    if (!db_add_import_run(db, origin.import, id, upload->options.capacity_bytes, error))
        return 0;
    size_t index;
    const json_t *trial;
    json_array_foreach (json_object_get(row, "trials"), index, trial)
        if (!store_trial(context, id, index, trial, &upload->import.series, error))
            return 0;
    return db_end_run(db, id, "done", NULL, run.now_ms, error) ? id : 0;
}
