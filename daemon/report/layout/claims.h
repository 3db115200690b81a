/* What makers claim, and what a run measured against it. */
#pragma once

#include "daemon/report/report.h"

struct claim {
    const char *key, *title; /* a NULL key ends the table */
    const struct metric_spec *metric;
    struct access access; /* at any depth; a block of 0 is any */
};

extern const struct claim claims[];

/* Each number is NaN if there is none. */
struct claim_test {
    double claimed;
    double measured; /* the run's best figure for this load, as makers state their best too */
    const struct compared_result *source;
};

struct claim_test claim_test_run(const struct comparison *comparison, const struct claim *claim,
                                 size_t run);
/* Spec sheets, price per gigabyte, and claimed against measured. */
void tables_add_specs(struct report *report);
