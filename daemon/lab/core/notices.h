/* What the lab's listener is told. A notice is stored with the change that it tells of, and is
 * given again after each restart until the listener has settled it. For this folder alone. */
#pragma once

#include "daemon/lab/core/state.h"

/* Gives each of the batch's notices its id and time. */
bool notices_store(struct lab *lab, struct error *error);
/* After the commit. */
void notices_announce(struct lab *lab);
/* Before the writer starts. */
bool notices_announce_stored(struct lab *lab, struct error *error);
