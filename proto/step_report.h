/* What came of a step. */
#pragma once

#include "proto/histogram.h"
#include "proto/json.h"

/* Owns its pointers. Make one with step_report_new. */
struct step_report {
    uint64_t elapsed_ns;
    uint64_t read_ios, write_ios;
    uint64_t read_bytes, write_bytes;
    uint64_t busy_ns; /* with a request pending, where the step tells */
    uint64_t cpu_ns;  /* of its threads together */

    /* Each is NULL if it would be empty. */
    struct histogram *latency;                      /* from a request's issue */
    struct histogram *read_latency, *write_latency; /* only where there were both */
    struct histogram *response;                     /* at a rate: from when a request fell due */
    struct histogram *flush_latency;

    json_t *events; /* [{name, t_ns}] from the start of the step */
    json_t *flags;  /* [{code, message}]: reasons to doubt the figures */
    json_t *facts;  /* by kind. A load with sensors may give `throttle_count`, the rise of
                     * the drive's thermal counters, and `throttle_c`, its own limit. */
};

#define AUTO_STEP_REPORT CLEANUP(step_report_free)

struct step_report step_report_new(void);
void step_report_add_event(struct step_report *report, const char *name, uint64_t t_ns);
bool step_report_find_event(const struct step_report *report, const char *name, uint64_t *t_ns);
/* Once, from those of its reads and of its writes. Either may be NULL or empty. */
void step_report_set_latencies(struct step_report *report, const struct histogram *reads,
                               const struct histogram *writes);
/* Of its reads or its writes alone. NULL if there were none, or an agent did not tell them apart.
 */
const struct histogram *step_report_latency_of(const struct step_report *report, bool writes);
/* Adds a stream's counts, latencies and flushes to those of all that ran at once. */
void step_report_add_stream(struct step_report *total, const struct step_report *stream);
json_t *step_report_to_json(const struct step_report *report);
/* The report needs freeing whether or not this succeeds. */
bool step_report_from_json(const json_t *json, struct step_report *report, struct error *error);
void step_report_free(struct step_report *report);
