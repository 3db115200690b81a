/* SMART, through smartctl. */
#pragma once

#include "agent/drive/identity/disk.h"

/* A new object: {values, smartctl}, or {reason} if there is nothing to tell. */
json_t *health_read(const struct disk *disk);
/* The same, from what `smartctl --json` printed. */
json_t *health_parse(const char *text, size_t size);
