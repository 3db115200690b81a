/* Loads on a simulated drive that run together, or have mixed sizes, a rate or flushes. */
#pragma once

#include "agent/sim/playback.h"

/* The playback is that of the first stream; the steps and reports of the others follow its own. */
void sim_play_streams(struct playback *playback);
