/* Gives the scheduler an event and carries out what follows, for this folder's writes alone. A task
 * must have checked its input before: failing afterwards costs the whole transaction. */
#pragma once

#include "daemon/lab/core/state.h"

bool effects_of_event(struct lab_context *context, const struct event *event, struct error *error);
