/* Which jobs a bench gets now, for this folder alone. */
#pragma once

#include "daemon/schedule/run.h"

/* Releases what may start, and sets the bench's wake_ns. */
void dispatch_bench(const struct turn *turn, struct scheduled_bench *bench);
