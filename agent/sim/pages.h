/* Writing and checking pages on a simulated drive. It stores no data: a check finds the damage that
 * its profile and its wear give it. */
#pragma once

#include "agent/sim/playback.h"

void sim_play_pages(struct playback *playback);
