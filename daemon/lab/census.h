/* The whole lab at once, for those who watch it. All are reads; the caller owns what is returned.
 */
#pragma once

#include "daemon/lab/lab.h"

json_t *lab_list_all_benches(struct lab_context *context, struct error *error);
json_t *lab_list_all_drives(struct lab_context *context, struct error *error);
/* {benches, drives, runs: [{state, count}], store_bytes} */
json_t *lab_take_census(struct lab_context *context, struct error *error);
