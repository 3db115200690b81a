/* Stand-ins for a drive that accept O_DIRECT, and answer from the bench's memory all the same. */
#pragma once

#include "agent/drive/identity/disk.h"

/* Adds a flag if this is one. */
void page_cache_flag(const struct disk *disk, json_t *flags);
