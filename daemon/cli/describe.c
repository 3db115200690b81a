#include "daemon/cli/describe.h"

#include <math.h>

#include "daemon/cli/terminal.h"
#include "proto/clock.h"
#include "proto/text.h"
#include "proto/units.h"

const struct column run_columns[] = {
    {"RUN", "id", COLUMN_NUMBER},
    {"DRIVE", .describe = describe_drive_name},
    {"SERIAL", "serial"},
    {"SUITE", "suite"},
    {"MARKS", .describe = describe_marks},
    {"QUEUED", "created_at", COLUMN_TIME},
    {"STATE", .describe = describe_state},
    {"", .describe = describe_run_status},
    {NULL},
};

bool run_has_ended(const json_t *run)
{
    static const char *const ended[] = {"done", "failed", "cancelled", NULL};
    return text_find_word(ended, json_get_text_or_empty(run, "state")) >= 0;
}

const char *drive_name(const json_t *item)
{
    const char *label = json_get_text_or_empty(item, "label");
    return label[0] != '\0' ? label : json_get_text_or_empty(item, "model");
}

void describe_drive_name(struct buffer *out, const json_t *item)
{
    buffer_add_text(out, drive_name(item));
}

void describe_state(struct buffer *out, const json_t *run)
{
    const char *acceptance = json_get_text(run, "acceptance");
    buffer_add_text(out, json_get_text_or_empty(run, "state"));
    if (acceptance != NULL && !text_equal(acceptance, "pending"))
        buffer_format(out, ", %s", text_equal(acceptance, "fail") ? "FAIL" : acceptance);
}

void describe_tags(struct buffer *out, const json_t *item)
{
    const json_t *tags = json_object_get(item, "tags");
    if (tags == NULL)
        tags = json_object_get(json_object_get(item, "spec"), "tags");
    for (size_t i = 0; i < json_array_size(tags); i++)
        buffer_format(out, "%s%s", i > 0 ? ", " : "", json_string_value(json_array_get(tags, i)));
}

void describe_marks(struct buffer *out, const json_t *run)
{
    const char *target = json_get_text_or_empty(run, "target");
    bool real = text_equal(target, "real");
    if (!real)
        buffer_add_text(out, target);
    if (json_is_false(json_object_get(run, "standard")))
        buffer_add_text(out, real ? "nonstandard" : ", nonstandard");
}

static struct figure whole_seconds(double seconds)
{
    return units_format_duration(ceil(seconds) * NS_PER_S);
}

static void describe_waiting(struct buffer *out, const json_t *waiting)
{
    const char *reason = json_get_text_or_empty(waiting, "reason");
    const char *message = json_get_text(waiting, "message");
    double remaining_s = json_get_number(waiting, "remaining_s");
    if (text_equal(reason, "pause") && remaining_s > 0)
        buffer_format(out, " (pause, %s more)", whole_seconds(remaining_s).text);
    else if (reason[0] != '\0')
        buffer_format(out, " (%s)", message != NULL ? message : reason);
}

void describe_progress(struct buffer *out, const json_t *activity)
{
    const json_t *current = json_object_get(activity, "current");
    const char *title = json_get_text(current != NULL ? current : activity, "title");
    double remaining_s = json_get_number(activity, "remaining_s");
    double share = json_get_number(activity, "progress");
    if (isnan(share))
        buffer_add_text(out, "open-ended");
    else
        buffer_format(out, "%.0f%%", floor(100 * share));
    if (remaining_s > 0)
        buffer_format(out, ", %s left", whole_seconds(remaining_s).text);
    if (title != NULL)
        buffer_format(out, ": %s", title);
    describe_waiting(out, json_object_get(activity, "waiting"));
}

void describe_run_status(struct buffer *out, const json_t *run)
{
    if (run_has_ended(run))
        buffer_add_text(out, json_get_text_or_empty(run, "error"));
    else
        describe_progress(out, run);
}

void describe_print_remarks(const char *lead, const json_t *remarks)
{
    for (size_t i = 0; i < json_array_size(remarks); i++)
        terminal_say(stdout, "%s%s", lead,
                     json_get_text_or_empty(json_array_get(remarks, i), "message"));
}
