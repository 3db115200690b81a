#include "daemon/lab/library/drives.h"

#include "daemon/lab/core/polls.h"
#include "daemon/lab/imports/drives.h"
#include "daemon/lab/library/naming.h"
#include "daemon/lab/library/spec_sheet.h"
#include "daemon/lab/results/acceptance.h"
#include "daemon/lab/results/samples.h"
#include "daemon/lab/runs/activity.h"
#include "daemon/schedule/outlook.h"
#include "db/benches.h"
#include "db/drives.h"
#include "db/jobs.h"
#include "db/samples.h"
#include "proto/text.h"

enum { LIVE_SAMPLES = 300 };

json_t *lab_list_benches(struct lab_context *context, struct page *page, struct error *error)
{
    json_t *rows =
        lab_close_page(db_list_benches(context->db, page->after, page->limit + 1, error), page);
    LAB_LOCKED(context->lab);
    size_t index;
    json_t *row;
    json_array_foreach (rows, index, row) {
        int64_t id = json_get_integer(row, "id");
        const struct scheduled_bench *bench = id_map_find(&context->lab->scheduler->benches, id);
        const struct live_bench *live = id_map_find(&context->lab->benches, id);
        json_set_text(row, "state", bench != NULL && bench->online ? "online" : "offline");
        json_set_count(row, "busy_slots", bench != NULL ? outlook_busy_slots(bench) : 0);
        json_set_text(row, "trouble",
                      live != NULL && bench != NULL && bench->online ? live->trouble : NULL);
        if (live != NULL && live->seen_ms != 0)
            json_object_set_new(row, "seen_at", json_time(live->seen_ms));
    }
    return rows;
}

json_t *lab_list_tags(struct lab_context *context, struct error *error)
{
    return db_list_tags(context->db, error);
}

/* The state is not in the store, so a page by state may take several pages of rows. */
json_t *lab_list_drives(struct lab_context *context, const struct drive_filter *filter,
                        struct page *page, struct error *error)
{
    json_auto_t *found = json_array();
    int64_t after = page->after;
    for (bool more = true; more && json_array_size(found) <= page->limit;) {
        size_t wanted = page->limit + 1 - json_array_size(found);
        json_auto_t *rows =
            db_list_drives(context->db, &filter->selection, filter->search, after, wanted, error);
        if (rows == NULL)
            return NULL;
        size_t index;
        json_t *row;
        json_array_foreach (rows, index, row) {
            if (!activity_add_to_drive(context, row, error))
                return NULL;
            if (filter->state == NULL || text_equal(filter->state, json_get_text(row, "state")))
                json_array_append(found, row);
            after = json_get_integer(row, "id");
        }
        more = json_array_size(rows) == wanted;
    }
    return lab_close_page(TAKE(found), page);
}

json_t *lab_get_drive(struct lab_context *context, int64_t id, struct error *error)
{
    json_auto_t *drive = db_get_drive(context->db, id, error);
    if (drive == NULL)
        return NULL;
    if (!activity_add_to_drive(context, drive, error))
        return NULL;
    if (json_object_set_new(drive, "history", db_get_drive_history(context->db, id, error)) != 0)
        return NULL;
    return TAKE(drive);
}

static int64_t current_trial(struct lab *lab, int64_t drive_id)
{
    LAB_LOCKED(lab);
    const struct scheduled_drive *drive = id_map_find(&lab->scheduler->drives, drive_id);
    const struct scheduled_run *run = drive != NULL ? drive->runs : NULL;
    return run != NULL ? run->trials[run->progress.trial].id : 0;
}

json_t *lab_get_drive_live(struct lab_context *context, int64_t id, struct error *error)
{
    json_auto_t *drive = lab_get_drive(context, id, error);
    json_auto_t *steps =
        drive != NULL ? db_find_sampled_step(context->db, current_trial(context->lab, id), error)
                      : NULL;
    int64_t step = json_get_integer(json_array_get(steps, 0), "id");
    const char *name = json_get_text(json_array_get(steps, 0), "name");
    AUTO_SERIES struct series series = {0};
    uint64_t count = 0;
    if (steps == NULL)
        return NULL;
    if (!db_count_samples(context->db, step, &count, error))
        return NULL;
    if (!db_load_samples(context->db, step, count > LIVE_SAMPLES ? count - LIVE_SAMPLES : 0,
                         LIVE_SAMPLES, &series, error))
        return NULL;
    struct sample_origin origin = {
        .step = name, .started_ms = json_get_integer(json_array_get(steps, 0), "started_ms")};
    json_t *samples = json_array();
    for (size_t i = 0; i < series.count; i++)
        json_array_append_new(samples, lab_describe_sample(&origin, &series.items[i]));
    const json_t *activity = json_object_get(drive, "activity");
    return json_pack("{s:O?, s:O?, s:O?, s:s?, s:o}", "run", json_object_get(activity, "run"),
                     "test", json_object_get(activity, "test"), "title",
                     json_object_get(activity, "title"), "step", name, "samples", samples);
}

static bool set_label(struct db *db, int64_t id, const char *label, struct error *error)
{
    if (!naming_settle_label(&label, error))
        return false;
    return db_set_drive_label(db, id, label, error);
}

json_t *lab_edit_drive(struct lab_context *context, int64_t id, const json_t *changes,
                       struct error *error)
{
    static const struct member_spec members[] = {{"label", MEMBER_TEXT},
                                                 {"spec", MEMBER_OBJECT},
                                                 {"model", MEMBER_TEXT},
                                                 {"capacity_bytes", MEMBER_INTEGER},
                                                 {0}};
    json_auto_t *drive = db_get_drive(context->db, id, error);
    json_t *sheet = json_object_get(drive, "spec");
    if (drive == NULL)
        return NULL;
    if (!json_check_members(changes, members, error))
        return NULL;
    if (!spec_sheet_apply(sheet, json_object_get(changes, "spec"), error))
        return NULL;
    if (!db_set_drive_spec(context->db, id, sheet, error))
        return NULL;
    if (json_object_get(changes, "label") != NULL &&
        !set_label(context->db, id, json_get_text(changes, "label"), error))
        return NULL;
    if (!lab_edit_imported_drive(context, drive, changes, error))
        return NULL;
    if (json_object_get(changes, "spec") != NULL && !lab_judge_drive(context, id, error))
        return NULL;
    return lab_get_drive(context, id, error);
}

static bool check_admission(const json_t *drive, const char *serial, struct error *error)
{
    if (!json_get_flag(drive, "admittable"))
        return error_set(error, ERROR_CONFLICT, "this drive is not waiting in a bay: it is %s",
                         json_get_text(drive, "state"));
    if (text_equal(serial, json_get_text(drive, "serial")))
        return true;
    return error_set(
        error, ERROR_INVALID,
        "\"%.80s\" is not the serial of the drive in that bay, so nothing was admitted", serial);
}

json_t *lab_admit_drive(struct lab_context *context, int64_t id, const json_t *request,
                        struct error *error)
{
    static const struct member_spec members[] = {{"serial", MEMBER_TEXT, true}, {0}};
    json_auto_t *drive = lab_get_drive(context, id, error);
    const char *serial = json_get_text(request, "serial");
    if (drive == NULL)
        return NULL;
    if (!json_check_members(request, members, error))
        return NULL;
    if (!check_admission(drive, serial, error))
        return NULL;
    struct lab *lab = context->lab;
    const struct scheduled_drive *scheduled = id_map_find(&lab->scheduler->drives, id);
    struct live_bench *bench = state_bench(lab, scheduled->bench->id);
    if (bench->admissions == NULL)
        bench->admissions = json_array();
    /* Not stored: consent that an outage has swallowed is better given again than kept waiting. */
    lab->task_moved_on = true;
    json_array_append_new(
        bench->admissions,
        json_pack("{s:s, s:s}", "drive", state_drive(lab, id)->key, "serial", serial));
    polls_wake(lab, bench->id);
    return TAKE(drive);
}
