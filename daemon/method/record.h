/* The raw record of one attempt at a trial, from which its outcomes follow. It borrows all. */
#pragma once

#include "daemon/method/results/remarks.h"
#include "proto/cycle.h"
#include "proto/sample.h"
#include "proto/step.h"

struct step_record {
    struct step step;
    struct step_report report;
    struct series samples; /* of measured steps only */
};

struct job_record {
    bool measures;
    bool lasting; /* then it is the latest of those that stood at its place */
    uint64_t planned_pause_ns, pause_ns; /* before it: as asked, and as the drive had it */
    struct remarks flags;
};

struct trial_record {
    const char *kind;
    const json_t *settings;
    uint64_t capacity_bytes;
    size_t result_count;
    const struct step_record *steps; /* those that ran to their end, of all jobs, in order */
    size_t step_count;
    const struct job_record *jobs;
    size_t job_count;
    const struct remarks *planned_flags; /* a list for each result, or NULL */
    struct cycle_list cycles;            /* the first, the last few and some between; borrowed */
};

/* The first step of this name, or NULL. */
const struct step_record *record_find(const struct trial_record *record, const char *name);
/* The result's first measured step, or NULL. */
const struct step_record *record_measured(const struct trial_record *record, size_t result);
/* The part of the drive that is not occupied. Infinite if its capacity is not known. */
double record_free_bytes(const struct trial_record *record);
/* Total bytes over total time. NaN for NULL or no time. */
double step_record_bytes_per_s(const struct step_record *step);
