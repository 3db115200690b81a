/* What drives went through, over cycles and over runs. The caller owns what is returned. */
#pragma once

#include "daemon/lab/core/lab.h"

/* Every entry of a result's trial; none unless it has cycles. */
json_t *lab_list_cycles(struct lab_context *context, int64_t result, struct page *page,
                        struct error *error);
/* {values: [{name, title, unit, worse}], readings: [{time, run, values}]}, oldest first. */
json_t *lab_get_drive_health(struct lab_context *context, int64_t drive, struct error *error);
