/* Results as the API shows them. The caller owns what is returned. */
#pragma once

#include "daemon/lab/core/lab.h"

/* Reads. */
json_t *lab_get_result(struct lab_context *context, int64_t id, struct error *error);
/* The latest attempt of each, in suite order. */
json_t *lab_list_results(struct lab_context *context, int64_t run, struct error *error);

/* A write. Returns the result. */
json_t *lab_edit_result(struct lab_context *context, int64_t id, const json_t *changes,
                        struct error *error);
