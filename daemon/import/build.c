/* What the readers build an import with. */
#include <ctype.h>
#include <math.h>
#include <string.h>

#include "daemon/import/formats.h"
#include "daemon/import/letters.h"
#include "proto/text.h"
#include "proto/units.h"

enum { MAX_MODEL_BYTES = 200 };

const char *const drive_column_names[] = {"drive", "model", "ssd", "drivemodel", "label", NULL};

json_t *import_drive(struct import *import, const char *model, const char *serial, int line,
                     struct error *error)
{
    if (model == NULL || model[0] == '\0' || strlen(model) > MAX_MODEL_BYTES) {
        if (line > 0)
            error_at_line(error, line, "the drive needs a name of 1 to %d bytes", MAX_MODEL_BYTES);
        else
            error_set(error, ERROR_INVALID,
                      "this file does not name its drive: give the model, in at most %d bytes",
                      MAX_MODEL_BYTES);
        return NULL;
    }
    AUTO_FREE char *lower_model = letters_lower(model);
    size_t index;
    json_t *drive;
    json_array_foreach (import->drives, index, drive)
        if (text_equal(json_get_text(drive, "lower_model"), lower_model) &&
            text_equal(json_get_text(drive, "serial"), serial))
            return drive;
    if (json_array_size(import->drives) == IMPORT_MAX_DRIVES) {
        error_at_line(error, line, "a file may name %d drives", IMPORT_MAX_DRIVES);
        return NULL;
    }
    drive = json_pack("{s:o, s:o, s:s, s:i, s:[]}", "model", json_text(model), "lower_model",
                      json_text(lower_model), "serial", serial, "line", line, "trials");
    json_array_append_new(import->drives, drive);
    return drive;
}

json_t *import_result(json_t *drive, const char *test, const char *kind, const char *title,
                      json_t *point, json_t *definition)
{
    json_t *result = json_pack("{s:o, s:o, s:o, s:[]}", "title", json_text(title), "point", point,
                               "definition", definition, "flags");
    json_array_append_new(
        json_object_get(drive, "trials"),
        json_pack("{s:o, s:s, s:[o]}", "test", json_text(test), "kind", kind, "results", result));
    return result;
}

json_t *import_outcome(json_t *result)
{
    if (json_object_get(result, "outcome") == NULL)
        json_object_set_new(result, "outcome", json_pack("{s:{}, s:{}}", "metrics", "details"));
    return json_object_get(result, "outcome");
}

void import_metric(json_t *result, const char *name, double value)
{
    if (isfinite(value))
        json_set_number(json_object_get(import_outcome(result), "metrics"), name, value);
}

json_t *import_load_result(json_t *drive, const char *test, const char *kind,
                           const char *title_start, const struct load_point *point,
                           json_t *definition)
{
    const char *pattern = point->random ? "random" : "sequential";
    AUTO_BUFFER struct buffer title = {0};
    buffer_format(&title, "%s%s ", title_start, pattern);
    title.data[0] = (char)toupper((unsigned char)title.data[0]);
    if (point->read_percent % 100 != 0)
        buffer_format(&title, "%d%% ", (int)point->read_percent);
    buffer_format(&title, "%s, %s, depth %d", point->read_percent > 0 ? "read" : "write",
                  units_format_size((double)point->block_bytes, UNITS_BINARY).text,
                  (int)point->depth);
    if (point->threads > 1)
        buffer_format(&title, ", %d threads", (int)point->threads);
    json_t *place = json_pack("{s:s}", "pattern", pattern);
    json_set_count(place, "read_percent", point->read_percent);
    json_set_count(place, "block_bytes", point->block_bytes);
    json_set_count(place, "depth", point->depth);
    json_set_count(place, "threads", point->threads);
    json_object_update(definition, place);
    return import_result(drive, test, kind, title.data, place, definition);
}
