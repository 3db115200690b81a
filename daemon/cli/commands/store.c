/* What the store holds: its size, and the samples of a run. */
#include <inttypes.h>

#include "daemon/cli/commands/commands.h"
#include "daemon/cli/terminal.h"
#include "proto/text.h"
#include "proto/units.h"

static struct figure size_of(const json_t *store, const char *key)
{
    return units_format_size(json_get_number(store, key), UNITS_BINARY);
}

static void warn_if_low(const json_t *store)
{
    const char *state = json_get_text(store, "state");
    if (text_equal(state, "low") || text_equal(state, "full"))
        terminal_say(stderr, "The daemon's disk has %s left: delete runs or traces, or make room.",
                     size_of(store, "free_bytes").text);
}

void store_warn_if_low(struct client *client)
{
    struct error untold;
    json_auto_t *store = client_call(client, "GET", "/store", NULL, &untold);
    warn_if_low(store);
}

static bool show_store(const struct invocation *call, struct error *error)
{
    json_auto_t *store = client_call(call->client, "GET", "/store", NULL, error);
    if (store == NULL)
        return false;
    command_confirm(call, store,
                    "The store holds %s. Its disk has %s of %s free, and %s in reserve.",
                    size_of(store, "store_bytes").text, size_of(store, "free_bytes").text,
                    size_of(store, "disk_bytes").text, size_of(store, "reserve_bytes").text);
    warn_if_low(store);
    return true;
}

static bool save_samples(const struct invocation *call, struct error *error)
{
    const char *file = call->arguments[1];
    uint64_t run = 0;
    if (!units_parse_count(call->arguments[0], 1, INT64_MAX, &run, error))
        return error_prefix(error, "the run");
    AUTO_FREE char *path = text_format("/runs/%" PRIu64 "/samples.csv", run);
    if (!client_download(call->client, path, file, 0666, error))
        return false;
    json_auto_t *answer = json_pack("{s:o}", "file", json_text(file));
    command_confirm(call, answer, "Wrote %s.", file);
    return true;
}

const struct command store_command = {
    .spec = {"ssdlab store", NULL, "Show the size of the store, and the room on its disk.",
             "  ssdlab store\n"},
    .run = show_store,
};

const struct command samples_command = {
    .spec = {"ssdlab samples", "RUN FILE", "Save the samples of all of a run's results as CSV.",
             "  ssdlab samples 7 run-7.csv\n"},
    .run = save_samples,
    .least_arguments = 2,
    .most_arguments = 2,
};
