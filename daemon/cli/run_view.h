/* One run with its results, and the plan of one, as a person reads them. */
#pragma once

#include "daemon/cli/client.h"

/* Asks the daemon what the metrics are called. */
bool run_view_print(struct client *client, const json_t *run, struct error *error);
void run_view_print_plan(const json_t *plan);
/* Its checks that did not pass. */
void run_view_print_objections(const json_t *run);
