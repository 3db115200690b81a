/* The progress of some runs, on standard error: redrawn in place on a terminal, else a line for
 * each tenth. The declaring scope owns it. */
#pragma once

#include "daemon/cli/client.h"

enum { WATCH_INTERVAL_MS = 500 };

/* Starts with `runs` set to a list that it then owns. */
struct watch {
    json_t *runs;
    size_t lines_drawn;
    bool begun, out_of_touch;
};

#define AUTO_WATCH CLEANUP(watch_free)

/* Asks the daemon once, and shows the answer. A daemon that is away is no failure: it may be
 * restarting, and the runs go on. */
bool watch_update(struct watch *watch, struct client *client, struct error *error);
bool watch_has_ended(const struct watch *watch);
void watch_free(struct watch *watch);
