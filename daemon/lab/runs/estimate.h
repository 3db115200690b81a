/* What the estimates of a plan rest on: the drive's earlier runs or its model's, else its spec
 * sheet, else its interface. */
#pragma once

#include "daemon/lab/core/lab.h"
#include "daemon/method/pace.h"

/* {basis, runs, message, interface, claims}, which the caller owns. Equal sources give equal paces.
 * In a large order, drives of one model share theirs. */
json_t *estimate_find_source(struct db *db, const json_t *drive, const json_t *order,
                             struct error *error);
/* The caller frees the pace, also after a failure. */
bool estimate_load_pace(struct db *db, const json_t *source, struct drive_pace *pace,
                        struct error *error);
/* {basis, runs, message} */
json_t *estimate_describe(const json_t *source);
