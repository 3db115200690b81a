#include "daemon/lab/imports/sheets.h"

#include "daemon/lab/imports/drives.h"
#include "daemon/lab/imports/matching.h"
#include "daemon/lab/library/spec_sheet.h"
#include "daemon/lab/results/acceptance.h"
#include "db/drives.h"
#include "proto/text.h"

static bool is_same(const json_t *one, const json_t *other)
{
    if (json_is_number(one) && json_is_number(other)) {
        /* The store keeps 15 digits. */
        AUTO_FREE char *own = text_format("%.15g", json_number_value(one));
        AUTO_FREE char *its = text_format("%.15g", json_number_value(other));
        return text_equal(own, its);
    }
    return one == other || json_equal(one, other);
}

/* [{key, from, to}] */
static json_t *list_changes(const json_t *before, const json_t *after)
{
    json_t *changes = json_array();
    for (const struct spec_entry *entry = spec_sheet_entries; entry->key != NULL; entry++) {
        json_t *from = json_object_get(before, entry->key),
               *to = json_object_get(after, entry->key);
        if (!is_same(from, to))
            json_array_append_new(
                changes, json_pack("{s:s, s:O?, s:O?}", "key", entry->key, "from", from, "to", to));
    }
    return changes;
}

/* The sheet with the row applied. before may be NULL. */
static json_t *merge_row(const json_t *before, const json_t *row, struct error *error)
{
    json_auto_t *sheet = before != NULL ? json_deep_copy(before) : json_object();
    const json_t *changes = json_object_get(row, "spec");
    /* A new price must not inherit the old one's currency or date. */
    if (json_object_get(changes, "price") != NULL) {
        json_object_del(sheet, "currency");
        json_object_del(sheet, "price_date");
    }
    if (spec_sheet_apply(sheet, changes, error))
        return TAKE(sheet);
    struct error cause = *error;
    error_write_line(error, (int)json_get_integer(row, "line"), "%s", cause.message);
    return NULL;
}

/* Adds {id, label, changes} to the list. */
static bool apply_to_drive(struct lab_context *context, int64_t id, const json_t *row, bool stores,
                           json_t *list, struct error *error)
{
    json_auto_t *drive = db_get_drive(context->db, id, error);
    if (drive == NULL)
        return false;
    json_auto_t *sheet = merge_row(json_object_get(drive, "spec"), row, error);
    if (sheet == NULL)
        return false;
    json_t *changes = list_changes(json_object_get(drive, "spec"), sheet);
    json_array_append_new(list, json_pack("{s:I, s:O, s:o}", "id", (json_int_t)id, "label",
                                          json_object_get(drive, "label"), "changes", changes));
    if (!stores || json_array_size(changes) == 0)
        return true;
    if (!db_set_drive_spec(context->db, id, sheet, error))
        return false;
    return lab_judge_drive(context, id, error);
}

static const char *outcome_of(const json_t *applied)
{
    for (size_t i = 0; i < json_array_size(applied); i++)
        if (json_array_size(json_object_get(json_array_get(applied, i), "changes")) > 0)
            return "changed";
    return json_array_size(applied) > 0 ? "unchanged" : "unmatched";
}

static json_t *apply_row(struct lab_context *context, const json_t *drives,
                         const struct upload *upload, const json_t *row, bool stores,
                         struct error *error)
{
    /* A mistake is one whether the row matches or not. */
    json_auto_t *alone = merge_row(NULL, row, error);
    if (alone == NULL)
        return NULL;
    json_auto_t *matches = matching_find_all(drives, upload, row);
    bool creates = json_array_size(matches) == 0 && upload->creates_drives &&
                   json_get_text_or_empty(row, "serial")[0] == '\0';
    if (creates && stores) {
        int64_t id = lab_add_imported_drive(context->db, json_get_text(row, "model"), error);
        if (id == 0)
            return NULL;
        json_array_append_new(matches, json_pack("{s:I}", "id", (json_int_t)id));
    }
    json_auto_t *applied = json_array();
    size_t index;
    const json_t *drive;
    json_array_foreach (matches, index, drive)
        if (!apply_to_drive(context, json_get_integer(drive, "id"), row, stores, applied, error))
            return NULL;
    return json_pack("{s:O, s:O, s:s, s:O}", "line", json_object_get(row, "line"), "name",
                     json_object_get(row, "model"), "outcome",
                     creates ? "created" : outcome_of(applied), "drives", applied);
}

json_t *sheets_apply(struct lab_context *context, const json_t *drives, const struct upload *upload,
                     bool stores, struct error *error)
{
    json_auto_t *outcomes = json_array();
    size_t index;
    const json_t *row;
    json_array_foreach (upload->import.drives, index, row) {
        if (json_object_get(row, "spec") == NULL)
            continue;
        json_t *outcome = apply_row(context, drives, upload, row, stores, error);
        if (outcome == NULL)
            return NULL;
        json_array_append_new(outcomes, outcome);
    }
    return TAKE(outcomes);
}
