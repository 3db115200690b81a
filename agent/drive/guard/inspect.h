/* Opens a disk, and makes sure that what was opened is the disk that was meant. */
#pragma once

#include "agent/drive/identity/disk.h"

/* -1 on failure. */
int inspect_open(const char *root, const struct disk *disk, int flags, struct error *error);
/* Brings the rest of `disk` up to date if the descriptor is still that disk. */
bool inspect_identity(const char *root, int descriptor, struct disk *disk, struct error *error);
/* As signatures_probe, on any descriptor. With try_claim a disk that someone has claimed is an
 * ERROR_CONFLICT, and is not read. */
json_t *inspect_signatures(int descriptor, bool try_claim, struct error *error);
