#include <inttypes.h>

#include "daemon/cli/commands/commands.h"
#include "daemon/cli/health_view.h"
#include "daemon/cli/selection.h"
#include "daemon/cli/terminal.h"
#include "proto/text.h"

static bool show_health(const struct invocation *call, struct error *error)
{
    json_auto_t *drive = selection_fetch_drive(call->client, call->arguments[0], error);
    if (drive == NULL)
        return false;
    AUTO_FREE char *path = text_format("/drives/%" PRId64 "/health", json_get_integer(drive, "id"));
    json_auto_t *history = client_call(call->client, "GET", path, NULL, error);
    if (history == NULL)
        return false;
    if (call->json)
        terminal_print_json(history);
    else
        health_view_print_history(history);
    return true;
}

const struct command drives_health_command = {
    .spec = {"ssdlab drives health", "DRIVE",
             "Show how a drive's health has changed over its runs.",
             "  ssdlab drives health 4\n"
             "  ssdlab drives health S466NX0K701234 --json\n"},
    .run = show_health,
    .least_arguments = 1,
    .most_arguments = 1,
};
