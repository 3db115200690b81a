/* The extended health log (C0h) of NVMe drives that follow the Open Compute Project's datacentre
 * specification. */
#pragma once

#include <stdint.h>

enum { OCP_LOG_BYTES = 512 };

/* What the drive has written to its flash in all; NaN if it has no such log. */
double ocp_read_flash_written_bytes(const char *node);
/* The same, from the log's bytes. */
double ocp_parse_flash_written_bytes(const uint8_t log[OCP_LOG_BYTES]);
