#include "daemon/lab/imports/preview.h"

#include "daemon/lab/imports/imports.h"
#include "daemon/lab/imports/matching.h"
#include "daemon/lab/imports/sheets.h"
#include "db/imports.h"
#include "proto/clock.h"

enum { SHOWN_POINTS = 300, SHOWN_RESULTS = 200 };

static json_t *describe_series(const struct series *series)
{
    if (series->count == 0)
        return json_null();
    json_t *times = json_array(), *speeds = json_array();
    uint64_t length_ns = series->items[series->count - 1].end_ns;
    double total_bytes = 0;
    struct sample point = {0};
    for (size_t i = 0; i < series->count; i++) {
        const struct sample *sample = &series->items[i];
        total_bytes += (double)sample->write_bytes;
        point.write_bytes += sample->write_bytes;
        point.interval_ns += sample->interval_ns;
        if (point.interval_ns < length_ns / SHOWN_POINTS && i + 1 < series->count)
            continue;
        json_array_append_new(times, json_number((double)sample->end_ns / NS_PER_S));
        json_array_append_new(speeds, json_number(sample_bytes_per_s(&point)));
        point = (struct sample){0};
    }
    return json_pack("{s:f, s:f, s:o, s:o}", "elapsed_s", (double)length_ns / NS_PER_S,
                     "written_bytes", total_bytes, "times_s", times, "bytes_per_s", speeds);
}

static json_t *describe_result(const json_t *trial)
{
    const json_t *result = json_array_get(json_object_get(trial, "results"), 0);
    const json_t *outcome = json_object_get(result, "outcome");
    const char *skipped = json_get_text(result, "skipped");
    const char *reason = skipped != NULL ? skipped : json_get_text(outcome, "failed");
    json_t *metrics = reason == NULL ? json_object_get(outcome, "metrics") : NULL;
    return json_pack("{s:O, s:O, s:O, s:o, s:s?, s:O}", "title", json_object_get(result, "title"),
                     "kind", json_object_get(trial, "kind"), "point",
                     json_object_get(result, "point"), "metrics",
                     metrics != NULL ? json_incref(metrics) : json_object(), "reason", reason,
                     "flags", json_object_get(result, "flags"));
}

static bool add_run(struct db *db, const json_t *drives, const struct upload *upload,
                    const json_t *row, json_t *preview, struct error *error)
{
    const json_t *drive = NULL;
    if (!matching_find_one(drives, upload, row, json_object_get(preview, "notes"), &drive, error))
        return false;
    struct imported_file file = {
        .meaning = upload->meaning, .data = upload->data, .size = upload->size};
    int64_t known = 0;
    if (!db_find_imported_run(db, &file, json_get_integer(drive, "id"), &known, error))
        return false;
    const json_t *trials = json_object_get(row, "trials");
    json_t *results = json_array();
    for (size_t i = 0; i < json_array_size(trials) && i < SHOWN_RESULTS; i++)
        json_array_append_new(results, describe_result(json_array_get(trials, i)));
    json_array_append_new(
        json_object_get(preview, "runs"),
        json_pack("{s:O?, s:O, s:b, s:I, s:o}", "drive", json_object_get(drive, "id"), "label",
                  drive != NULL ? json_object_get(drive, "label") : json_object_get(row, "model"),
                  "repeated", known != 0, "result_count", (json_int_t)json_array_size(trials),
                  "results", results));
    return true;
}

static bool foresee(struct lab_context *context, struct upload *upload, json_t *preview,
                    struct error *error)
{
    if (!lab_read_upload(context, upload, error))
        return false;
    json_array_extend(json_object_get(preview, "notes"), upload->import.notes);
    json_object_set_new(preview, "series", describe_series(&upload->import.series));
    json_auto_t *drives = matching_load_drives(context->db, error);
    if (drives == NULL)
        return false;
    json_auto_t *sheets = sheets_apply(context, drives, upload, false, error);
    if (sheets == NULL)
        return false;
    json_object_set(preview, "sheets", sheets);
    size_t index;
    const json_t *row;
    json_array_foreach (upload->import.drives, index, row)
        if (json_array_size(sheets) == 0 &&
            !add_run(context->db, drives, upload, row, preview, error))
            return false;
    return true;
}

json_t *lab_preview_upload(struct lab_context *context, struct upload *upload, struct error *error)
{
    json_auto_t *preview =
        json_pack("{s:n, s:n, s:[], s:[], s:[]}", "refusal", "series", "notes", "runs", "sheets");
    if (!foresee(context, upload, preview, error)) {
        if (error->kind != ERROR_INVALID && error->kind != ERROR_TOO_LARGE)
            return NULL;
        json_set_text(preview, "refusal", error->message);
    }
    json_set_text(preview, "format", upload->import.format);
    json_object_set(preview, "table",
                    upload->import.table != NULL ? upload->import.table : json_null());
    return TAKE(preview);
}
