/* Turns --drive, --erase and --bay into drives, through the bindings in the ledger. The caller
 * holds the set's lock. */
#pragma once

#include "agent/drive/state.h"

/* Binds the flags that are new, and refuses those that name nothing. */
bool offers_start(struct drive_set *set, struct error *error);
/* Brings the set's drives into line with its disks. */
void offers_match(struct drive_set *set);
