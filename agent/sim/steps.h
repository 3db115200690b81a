/* Each kind of step as a simulated drive takes it. */
#pragma once

#include "agent/sim/playback.h"

enum { SIM_SECTOR_BYTES = 512 };

/* Plays the playback's step from start to end. */
bool sim_play_step(struct playback *playback, struct error *error);
