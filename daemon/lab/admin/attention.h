/* How operators put trouble to rest. Both are writes. */
#pragma once

#include "daemon/lab/core/lab.h"

/* Returns the run's summary, which the caller owns. ERROR_CONFLICT unless it has failed. */
json_t *lab_acknowledge_run(struct lab_context *context, int64_t id, const char *name,
                            struct error *error);
/* Returns {name}, which the caller owns. ERROR_CONFLICT while it is online or runs wait for it. */
json_t *lab_remove_bench(struct lab_context *context, int64_t id, struct error *error);
