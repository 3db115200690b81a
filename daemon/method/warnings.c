/* What is wrong with a suite that can be read: found by planning it for a drive that lacks nothing.
 */
#include "daemon/method/file_plan.h"
#include "daemon/method/run_plan.h"
#include "daemon/method/suite.h"
#include "proto/text.h"
#include "proto/units.h"

static void add_warning(json_t *warnings, const char *code, const char *message)
{
    json_auto_t *warning = json_pack("{s:s, s:o}", "code", code, "message", json_text(message));
    for (size_t i = 0; i < json_array_size(warnings); i++)
        if (json_equal(json_array_get(warnings, i), warning))
            return;
    json_array_append(warnings, warning);
}

static void add_skips(json_t *warnings, const struct planned_trial *trial)
{
    for (size_t i = 0; i < trial->result_count; i++) {
        if (trial->results[i].skipped == NULL)
            continue;
        AUTO_FREE char *message =
            text_format("In the test \"%s\" something is skipped on any drive: %s", trial->test,
                        trial->results[i].skipped);
        add_warning(warnings, "skipped", message);
    }
}

static struct drive_traits drive_that_lacks_nothing(void)
{
    struct drive_traits drive = {
        .capacity_bytes = 64 * TIB, .sector_bytes = 512, .can_discard = true, .has_sensor = true};
    AUTO_BUFFER struct buffer names = {0};
    for (const char *const *name = file_plan_filesystem_words; *name != NULL; name++)
        buffer_format(&names, "%s ", *name);
    text_copy(drive.filesystems, sizeof drive.filesystems, buffer_text(&names));
    return drive;
}

json_t *suite_find_warnings(const struct suite *suite, const json_t *traces)
{
    const struct plan_inputs inputs = {.drive = drive_that_lacks_nothing(), .traces = traces};
    json_t *warnings = json_array();
    struct error error;
    AUTO_RUN_PLAN struct run_plan *plan = plan_run(suite, &inputs, &error);
    if (plan == NULL) {
        error_prefix(&error, "It cannot be queued");
        add_warning(warnings, "refused", error.message);
        return warnings;
    }
    for (size_t i = 0; i < plan->trial_count; i++)
        add_skips(warnings, &plan->trials[i]);
    return warnings;
}
