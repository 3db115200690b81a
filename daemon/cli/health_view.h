/* A drive's health, damage and death, on standard output. */
#pragma once

#include "proto/json.h"

/* What changed from a run's start to its end, or to its latest cycle. */
void health_view_print_changes(const json_t *run);
/* The map of a result that found damage, and what is known of a death. Nothing for other results.
 */
void health_view_print_findings(const json_t *result);
/* From /drives/ID/health: a line for each value. */
void health_view_print_history(const json_t *history);
