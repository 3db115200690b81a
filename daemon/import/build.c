#include "daemon/import/build.h"

#include <ctype.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "daemon/import/letters.h"
#include "proto/text.h"
#include "proto/units.h"

enum { MAX_NOTES = 50, SENTENCE_BYTES = 600 };

/* Programs round their figures to three digits, and count requests and bytes at slightly different
 * moments. */
static const double FIGURE_SLACK = 0.015;

const char *const drive_column_names[] = {"drive", "model", "ssd", "drivemodel", "label", NULL};
const char *const serial_column_names[] = {"serial", "serialnumber", NULL};

json_t *import_drive(struct import *import, const char *model, const char *serial, int line,
                     struct error *error)
{
    if (model == NULL || model[0] == '\0' || strlen(model) > IMPORT_MAX_NAME_BYTES) {
        if (line > 0)
            error_at_line(error, line, "the drive needs a name of 1 to %d bytes",
                          IMPORT_MAX_NAME_BYTES);
        else
            error_set(error, ERROR_INVALID,
                      "this file does not name its drive: give the model, in at most %d bytes",
                      IMPORT_MAX_NAME_BYTES);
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

static json_t *outcome_of(json_t *result)
{
    if (json_object_get(result, "outcome") == NULL)
        json_object_set_new(result, "outcome", json_pack("{s:{}, s:{}}", "metrics", "details"));
    return json_object_get(result, "outcome");
}

void import_metric(json_t *result, const char *name, double value)
{
    if (isfinite(value))
        json_set_number(json_object_get(outcome_of(result), "metrics"), name, value);
}

void import_detail(json_t *result, const char *name, const char *text)
{
    json_set_text(json_object_get(outcome_of(result), "details"), name, text);
}

void import_fail(json_t *result, const char *format, ...)
{
    char cause[SENTENCE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    json_set_text(outcome_of(result), "failed", cause);
}

json_t *import_flags(json_t *result)
{
    return json_object_get(result, "flags");
}

void import_note(struct import *import, const char *format, ...)
{
    char note[SENTENCE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(note, sizeof note, format, arguments);
    va_end(arguments);
    size_t count = json_array_size(import->notes);
    if (count <= MAX_NOTES)
        json_array_append_new(import->notes, json_text(count < MAX_NOTES ? note : "And more."));
}

static void add_sizes(const struct load_point *point, struct buffer *title, json_t *place)
{
    if (point->block_bytes > 0) {
        buffer_format(title, ", %s",
                      units_format_size((double)point->block_bytes, UNITS_BINARY).text);
        json_set_count(place, "block_bytes", point->block_bytes);
    }
    if (point->depth > 0) {
        buffer_format(title, ", depth %d", (int)point->depth);
        json_set_count(place, "depth", point->depth);
    }
    if (point->threads > 1)
        buffer_format(title, ", %d threads", (int)point->threads);
    if (point->threads > 0)
        json_set_count(place, "threads", point->threads);
}

static const char *pattern_of(const struct load_point *point)
{
    return point->random ? "random" : "sequential";
}

json_t *import_load_result(json_t *drive, const char *test, const char *kind,
                           const char *title_start, const struct load_point *point,
                           json_t *definition)
{
    AUTO_BUFFER struct buffer title = {0};
    buffer_format(&title, "%s%s ", title_start, pattern_of(point));
    title.data[0] = (char)toupper((unsigned char)title.data[0]);
    if (point->read_percent % 100 != 0)
        buffer_format(&title, "%d%% ", (int)point->read_percent);
    buffer_add_text(&title, point->read_percent > 0 ? "read" : "write");
    json_t *place = json_pack("{s:s}", "pattern", pattern_of(point));
    json_set_count(place, "read_percent", point->read_percent);
    add_sizes(point, &title, place);
    json_object_update(definition, place);
    return import_result(drive, test, kind, title.data, place, definition);
}

json_t *import_io_result(json_t *drive, const struct load_point *point, json_t *definition)
{
    const char *access = point->read_percent == 100 ? "read" : "mixed";
    AUTO_FREE char *test =
        text_format("%s-%s", pattern_of(point), point->read_percent == 0 ? "write" : access);
    return import_load_result(drive, test, "io", "", point, definition);
}

json_t *import_named_result(json_t *drive, const char *name, const struct load_point *point,
                            json_t *definition)
{
    AUTO_FREE char *test =
        text_format("%.*s", IMPORT_MAX_NAME_BYTES, name[0] != '\0' ? name : "Unnamed");
    AUTO_BUFFER struct buffer title = {0};
    buffer_add_text(&title, test);
    json_t *place = json_pack("{s:o}", "stream", json_text(test));
    add_sizes(point, &title, place);
    json_object_update(definition, place);
    return import_result(drive, test, "workload", title.data, place, definition);
}

bool import_figures_agree(double iops, double iops_step, double bytes_per_s, uint64_t least_bytes,
                          uint64_t most_bytes)
{
    /* No program gives a speed more finely than to the kilobyte. */
    double slack = FIGURE_SLACK * bytes_per_s + KIB;
    return bytes_per_s + slack >= (iops - iops_step) * (double)least_bytes &&
           bytes_per_s - slack <= (iops + iops_step) * (double)most_bytes;
}

void import_check_figures(json_t *result, double iops, double iops_step, double bytes_per_s,
                          uint64_t block_bytes)
{
    if (isnan(iops) || isnan(bytes_per_s) || block_bytes == 0)
        return;
    if (import_figures_agree(iops, iops_step, bytes_per_s, block_bytes, block_bytes))
        return;
    json_add_remark(import_flags(result), "inconsistent",
                    "The file contradicts itself: %s IOPS of %s make %s, but it says %s.",
                    units_format_number(iops).text,
                    units_format_size((double)block_bytes, UNITS_BINARY).text,
                    units_format_speed(iops * (double)block_bytes, UNITS_DECIMAL).text,
                    units_format_speed(bytes_per_s, UNITS_DECIMAL).text);
}
