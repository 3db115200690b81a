/* A suite's league: every drive that has finished it. The caller owns what is returned. */
#pragma once

#include "daemon/lab/core/lab.h"

struct league {
    const char *suite;
    const char *target; /* NULL for the kind nearest to real drives that there is */
    int64_t with;       /* a run that stands in for its drive's newest; 0 for none */
};

json_t *lab_list_leagues(struct lab_context *context, struct error *error);
/* In the shape that lab_compare takes. */
json_t *lab_choose_league(struct lab_context *context, const struct league *league,
                          struct error *error);
