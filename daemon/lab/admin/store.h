/* How much room the store has. */
#pragma once

#include "daemon/lab/core/lab.h"

/* A read. The caller owns it. */
json_t *lab_describe_store(struct lab_context *context, struct error *error);
