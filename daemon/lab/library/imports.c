#include "daemon/lab/library/imports.h"

#include <sodium.h>

#include "daemon/import/letters.h"
#include "daemon/lab/library/spec_sheet.h"
#include "daemon/lab/results/analysis.h"
#include "daemon/lab/runs/runs.h"
#include "db/drives.h"
#include "db/imports.h"
#include "db/jobs.h"
#include "db/results.h"
#include "db/runs.h"
#include "db/samples.h"
#include "db/trials.h"
#include "proto/clock.h"
#include "proto/text.h"

/* The file's own bytes and what they were taken to mean, so that a new name changes nothing. */
bool lab_read_upload(struct upload *upload, struct error *error)
{
    const struct series *series = &upload->import.series;
    if (!import_read(upload->data, upload->size, &upload->options, &upload->import, error))
        return false;
    AUTO_BUFFER struct buffer meaning = {0};
    size_t index;
    const json_t *drive;
    json_array_foreach (upload->import.drives, index, drive)
        buffer_format(&meaning, "%s\n", json_get_text(drive, "lower_model"));
    if (series->count > 0)
        buffer_format(&meaning, "%s %llu\n", upload->options.kind,
                      (unsigned long long)upload->options.capacity_bytes);
    samples_pack(series->items, series->count, &meaning);

    unsigned char hash[crypto_hash_sha256_BYTES];
    crypto_hash_sha256_state state;
    crypto_hash_sha256_init(&state);
    crypto_hash_sha256_update(&state, (const unsigned char *)upload->data, upload->size);
    crypto_hash_sha256_update(&state, (const unsigned char *)meaning.data, meaning.size);
    crypto_hash_sha256_final(&state, hash);
    sodium_bin2hex(upload->fingerprint, sizeof upload->fingerprint, hash, sizeof hash);
    return true;
}

/* Imported results of one model share a drive. Returns its id, or 0. */
static int64_t find_or_add_drive(struct db *db, const char *model, uint64_t capacity_bytes,
                                 struct error *error)
{
    AUTO_FREE char *lower_model = letters_lower(model);
    AUTO_FREE char *key = text_format("imported/%s", lower_model);
    int64_t id = 0;
    if (!db_find_drive(db, key, &id, error) || (id != 0 && capacity_bytes == 0))
        return id;
    struct drive_traits traits = {.target = TARGET_IMPORTED, .capacity_bytes = capacity_bytes};
    json_auto_t *described =
        json_pack("{s:s, s:o}", "model", model, "traits", traits_to_json(&traits));
    return db_save_drive(db, key, 0, described, clock_wall_ms(), error);
}

/* A sheet goes to every drive of that model, the lab's own too. */
static bool store_spec(struct db *db, const json_t *row, struct error *error)
{
    const char *model = json_get_text(row, "model");
    const char *serial = json_get_text(row, "serial");
    int line = (int)json_get_integer(row, "line");
    json_auto_t *drives = db_match_drives(db, model, serial, error);
    if (drives != NULL && json_array_size(drives) == 0) {
        if (serial[0] != '\0')
            return error_at_line(error, line, "the lab has no drive with the serial %.80s", serial);
        int64_t id = find_or_add_drive(db, model, 0, error);
        if (id == 0 || json_array_append_new(drives, db_get_drive(db, id, error)) != 0)
            return false;
    }
    size_t index;
    const json_t *drive;
    json_array_foreach (drives, index, drive) {
        json_t *sheet = json_object_get(drive, "spec");
        const json_t *changes = json_object_get(row, "spec");
        /* A new price must not inherit the old one's currency or date. */
        if (json_object_get(changes, "price") != NULL) {
            json_object_del(sheet, "currency");
            json_object_del(sheet, "price_date");
        }
        if (!spec_sheet_apply(sheet, changes, error))
            return error_at_line(error, line, "%s", error->message);
        if (!db_set_drive_spec(db, json_get_integer(drive, "id"), sheet, error))
            return false;
    }
    return drives != NULL;
}

/* As the record of one step, so that it is charted and analysed like the lab's own. */
static bool store_series(struct lab_context *context, int64_t trial, const struct series *series,
                         struct error *error)
{
    struct db *db = context->db;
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
    json_auto_t *ended = step_report_to_json(&report);
    int64_t job =
        db_add_job(db, (struct job_place){.trial = trial, .attempt = 1}, 0, clock_wall_ms(), error);
    int64_t id = job != 0 ? db_add_step(db, job, 0, &step, error) : 0;
    return id != 0 && db_store_samples(db, id, series, error) &&
           db_end_step(db, id, ended, error) &&
           db_end_job(db, job, "done", NULL, NULL, clock_wall_ms(), error) &&
           lab_analyse_trial(context, trial, 1, error);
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
    return rows != NULL &&
           db_save_outcome(context->db, json_get_integer(json_array_get(rows, 0), "id"),
                           json_object_get(result, "outcome"), json_object_get(result, "flags"), -1,
                           error);
}

static bool store_run(struct lab_context *context, const struct upload *upload, int64_t import,
                      const json_t *drive, const char *submitter, struct error *error)
{
    struct db *db = context->db;
    json_auto_t *deviations = json_array();
    json_add_remark(
        deviations, "imported",
        "It was imported from another program, so how the drive was prepared is not known.");
    struct new_run run = {.drive = find_or_add_drive(db, json_get_text(drive, "model"),
                                                     upload->options.capacity_bytes, error),
                          .suite = upload->import.format,
                          .deviations = deviations,
                          .note = upload->options.file_name,
                          .submitter = submitter,
                          .now_ms = clock_wall_ms()};
    int64_t id = run.drive != 0 ? db_add_run(db, &run, error) : 0;
    if (id == 0 || !db_add_import_run(db, import, id, error))
        return false;
    size_t index;
    const json_t *trial;
    json_array_foreach (json_object_get(drive, "trials"), index, trial)
        if (!store_trial(context, id, index, trial, &upload->import.series, error))
            return false;
    return db_end_run(db, id, "done", NULL, run.now_ms, error);
}

/* Returns the import's id, or 0. */
static int64_t store_file(struct lab_context *context, const struct upload *upload,
                          const char *submitter, struct error *error)
{
    struct imported_file file = {upload->fingerprint,   upload->options.file_name,
                                 upload->import.format, submitter,
                                 upload->data,          upload->size};
    int64_t id = db_add_import(context->db, &file, clock_wall_ms(), error);
    size_t index;
    const json_t *drive;
    json_array_foreach (upload->import.drives, index, drive)
        if (id == 0 || (json_object_get(drive, "spec") == NULL &&
                        !store_run(context, upload, id, drive, submitter, error)))
            return 0;
    return id;
}

/* Also from a file that is known: the lab may have got one of its drives since. */
static bool store_specs(struct db *db, const json_t *rows, struct error *error)
{
    size_t index;
    const json_t *row;
    json_array_foreach (rows, index, row)
        if (json_object_get(row, "spec") != NULL && !store_spec(db, row, error))
            return false;
    return true;
}

json_t *lab_store_upload(struct lab_context *context, const struct upload *upload,
                         const char *submitter, bool *changed, struct error *error)
{
    int64_t id = 0;
    int64_t changes = db_count_changes(context->db);
    if (!db_find_import(context->db, upload->fingerprint, &id, error) ||
        (id == 0 && (id = store_file(context, upload, submitter, error)) == 0) ||
        !store_specs(context->db, upload->import.drives, error))
        return NULL;
    *changed = db_count_changes(context->db) != changes;
    json_auto_t *import = db_get_import(context->db, id, error);
    return import != NULL ? lab_get_runs(context, json_object_get(import, "runs"), error) : NULL;
}

json_t *lab_list_imports(struct lab_context *context, struct page *page, struct error *error)
{
    return lab_close_page(db_list_imports(context->db, page->after, page->limit + 1, error), page);
}

json_t *lab_load_original(struct lab_context *context, int64_t id, struct buffer *original,
                          struct error *error)
{
    json_auto_t *import = db_get_import(context->db, id, error);
    return import != NULL && db_load_import_original(context->db, id, original, error)
               ? TAKE(import)
               : NULL;
}
