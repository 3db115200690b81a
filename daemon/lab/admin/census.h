/* The whole lab at once, for those who watch it. All are reads; the caller owns what is returned.
 */
#pragma once

#include "daemon/lab/core/lab.h"

json_t *lab_list_all_benches(struct lab_context *context, struct error *error);
/* In the order of their ids, and a few at a time: all of them at once would take much memory. */
bool lab_visit_all_drives(struct lab_context *context, void (*visit)(void *owner, json_t *drive),
                          void *owner, struct error *error);
/* {benches, drives: [{id, bench, label, state, activity}], runs: [{state, count}], store_bytes} */
json_t *lab_take_census(struct lab_context *context, struct error *error);
