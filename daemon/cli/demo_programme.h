/* What the demo shows: its simulated drives, and the suites that they run. */
#pragma once

#include "daemon/cli/client.h"

enum { DEMO_SIMULATED_DRIVES = 17 };

/* The profile of each simulated drive. */
const char *demo_profile(size_t drive);
/* Gives the drives their spec sheets, queues their suites, and appends the runs. */
bool demo_queue_runs(struct client *client, const json_t *drives, json_t *runs,
                     struct error *error);
void demo_describe_programme(void);
/* Where to look once the runs have ended. */
void demo_point_to_results(const char *url, const char *program);
