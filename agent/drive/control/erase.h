/* What a purge can leave behind: a SATA drive's password. The ledger tells of it for as long as it
 * may be set. */
#pragma once

#include "agent/drive/state.h"

/* Removes it, if the ledger tells of one. The caller does not hold the set's lock. */
bool erase_clear_password(struct drive *drive, int descriptor, struct error *error);
