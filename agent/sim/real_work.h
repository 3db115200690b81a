/* File operations and traces on a simulated drive, as the block traffic that they cause. The
 * processor's part in them is left out. */
#pragma once

#include "agent/sim/playback.h"

void sim_play_mkfs(struct playback *playback);
bool sim_play_file_set(struct playback *playback, struct error *error);
bool sim_play_trace(struct playback *playback, struct error *error);
