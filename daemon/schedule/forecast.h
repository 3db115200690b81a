/* Plays a bench's begun trials forward by their estimates, to keep pauses from running over. */
#pragma once

#include "daemon/schedule/schedule.h"

/* When this run's next trial should begin, given a free slot: now, or a little later to fall in
 * turn with its neighbours. SCHEDULE_NEVER while its jobs would stretch a neighbour's pause or a
 * neighbour's jobs its own. */
uint64_t forecast_start_ns(const struct scheduled_run *run, uint64_t now_ns);
