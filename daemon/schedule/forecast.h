/* Plays a bench's begun trials forward by their estimates, to keep pauses from running over. */
#pragma once

#include "daemon/schedule/schedule.h"

/* Whether this run's next trial can begin now, in a free slot, without its jobs stretching a
 * neighbour's pause or a neighbour's jobs stretching its own. */
bool forecast_has_room(const struct scheduled_run *run, uint64_t now_ns);
