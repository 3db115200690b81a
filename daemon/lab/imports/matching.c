#include "daemon/lab/imports/matching.h"

#include <inttypes.h>

#include "daemon/import/letters.h"
#include "db/imported_drives.h"
#include "proto/text.h"

static void add_lower(json_t *drive, const char *key, const char *lower_key)
{
    AUTO_FREE char *lower = letters_lower(json_get_text_or_empty(drive, key));
    json_set_text(drive, lower_key, text_trim(lower));
}

json_t *matching_load_drives(struct db *db, struct error *error)
{
    json_t *drives = db_list_drive_names(db, error);
    size_t index;
    json_t *drive;
    json_array_foreach (drives, index, drive) {
        add_lower(drive, "model", "lower_model");
        add_lower(drive, "label", "lower_label");
        add_lower(drive, "serial", "lower_serial");
    }
    return drives;
}

json_t *matching_find_all(const json_t *drives, const struct upload *upload, const json_t *row)
{
    const char *name = json_get_text(row, "lower_model");
    AUTO_FREE char *serial = letters_lower(json_get_text_or_empty(row, "serial"));
    json_t *found = json_array();
    size_t index;
    json_t *drive;
    json_array_foreach (drives, index, drive) {
        bool matches = text_equal(name, json_get_text(drive, "lower_model")) ||
                       text_equal(name, json_get_text(drive, "lower_label"));
        if (serial[0] != '\0')
            matches = text_equal(serial, json_get_text(drive, "lower_serial"));
        if (upload->drive != 0)
            matches = json_get_integer(drive, "id") == upload->drive;
        if (matches)
            json_array_append(found, drive);
    }
    return found;
}

/* By its model before one by its label. */
static const json_t *find_imported(const json_t *matches, const char *name)
{
    const json_t *found = NULL;
    size_t index;
    const json_t *drive;
    json_array_foreach (matches, index, drive) {
        bool is_better = found == NULL || text_equal(name, json_get_text(drive, "lower_model"));
        if (is_better && text_equal(json_get_text(drive, "target"), "imported"))
            found = drive;
    }
    return found;
}

bool matching_find_one(const json_t *drives, const struct upload *upload, const json_t *row,
                       json_t *notes, const json_t **found, struct error *error)
{
    json_auto_t *matches = matching_find_all(drives, upload, row);
    size_t count = json_array_size(matches);
    const char *serial = json_get_text_or_empty(row, "serial");
    int line = (int)json_get_integer(row, "line");
    if (upload->drive != 0 && count == 0)
        return error_set(error, ERROR_INVALID, "drive: there is none with the number %" PRId64,
                         upload->drive);
    if (upload->drive == 0 && serial[0] != '\0' && count != 1)
        return error_at_line(
            error, line, "the lab has %zu drives with the serial %.80s: mend it, or leave it out",
            count, serial);
    *found = find_imported(matches, json_get_text(row, "lower_model"));
    /* A table names drives as the lab does, but a model alone asks for an imported one. */
    bool names_drive = upload->drive != 0 || line > 0;
    if (*found == NULL && names_drive && count == 1)
        *found = json_array_get(matches, 0);
    if (*found == NULL && count > 0)
        json_array_append_new(
            notes, json_sprintf("The lab's drive %" PRId64 " is also called %s. If these are its "
                                "results, merge the imported drive into it.",
                                json_get_integer(json_array_get(matches, 0), "id"),
                                json_get_text(row, "model")));
    return true;
}
