/* The thread that makes every write, for this folder alone. */
#pragma once

#include "daemon/lab/core/state.h"

void *writer_main(void *lab);
