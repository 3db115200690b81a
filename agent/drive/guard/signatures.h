/* The partition tables, file systems and other marks that libblkid knows on a disk. */
#pragma once

#include "proto/json.h"

/* A new list of {type, uuid, label, offset, table, by_chance}, empty for a blank disk; NULL if it
 * cannot be read. by_chance means a short magic number amid random bytes. The descriptor is not
 * O_DIRECT. */
json_t *signatures_probe(int descriptor, struct error *error);
/* Overwrites every magic number, so that none of them can be taken for new data later. */
bool signatures_wipe(int descriptor, struct error *error);
/* `a partition table (gpt)`, `data (ext4, labelled "home")`. The caller frees it. */
NEVER_NULL char *signature_describe(const json_t *signature);
