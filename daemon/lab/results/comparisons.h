/* Comparisons: loaded from the store and ranked. The caller owns what is returned. */
#pragma once

#include "daemon/lab/core/lab.h"
#include "daemon/report/report.h"
#include "db/selection.h"

/* Reads. A choice is {runs: [id], reference, group}, as a saved comparison also is; a frozen one
 * gives the results as they were. */
struct comparison *lab_compare(struct lab_context *context, const json_t *choice,
                               struct error *error);
/* Whether its runs and its reference can make a comparison, if they exist. */
bool lab_check_choice(const json_t *choice, struct error *error);
/* Its runs as db_get_compared_run gives them. */
json_t *lab_load_chosen_runs(struct lab_context *context, int64_t frozen, const json_t *choice,
                             struct error *error);
/* The ids of each drive's newest finished run of each suite (and firmware, if that is the
 * grouping), or of all finished runs. Oldest first. */
json_t *lab_select_runs(struct lab_context *context, const struct selection *selection,
                        enum grouping grouping, bool all, struct error *error);
/* A comparison of this one result, to chart it. */
struct comparison *lab_compare_result(struct lab_context *context, int64_t id, struct error *error);
