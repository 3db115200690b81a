/* The test method: suites, the plans that they give for a drive, and the analysis of what was
 * recorded. All of it is pure and may run on any thread. The caller owns what is returned. */
#pragma once

#include <stddef.h>

#include "proto/embedded.h"
#include "proto/json.h"
#include "proto/sample.h"
#include "proto/step.h"
#include "proto/traits.h"

struct suite;

/* NAME.yaml for each built-in suite. */
extern const struct embedded_file builtin_suites[];

#define AUTO_SUITE CLEANUP(suite_release)

struct suite *suite_parse(const char *text, size_t size, struct error *error);
void suite_release(struct suite **suite);
/* {title, description, method, tests: [{id, kind, ...}]} with the defaults filled in. */
json_t *suite_describe(const struct suite *suite);

/* The least preparation that makes a run standard. */
struct lab_policy {
    uint64_t fills;
    bool trim;
    uint64_t pause_ns;
};

struct plan_inputs {
    struct drive_traits drive;
    struct lab_policy policy;
    const json_t *traces; /* the library: each trace's description by its name */
};

/* A trial is one preparation with its pauses and measurements. It is tried again as a whole, and
 * gives any number of results: none for the fill, several for a shared preparation.
 *
 * {deviations: [{code, message}],   empty for a standard run
 *  trials: [{test, kind,            "fill" and "fill" for the fill
 *            title,                 if it has several results
 *            settings: {},          whatever its analysis needs
 *            jobs: [{pause_ns,      before this job
 *                    measures,      false for a preparation
 *                    expected_ns, write_bytes,   estimates, without the pause
 *                    steps: [step_to_json]}],    seeds are added when the job is released
 *            results: [{title, point, headline,
 *                       definition, equal for comparable results, given the same kind of target
 *                       deviations, flags,
 *                       skipped}]}]}   a reason, or absent. If all are skipped there are no jobs.
 */
json_t *plan_run(const struct suite *suite, const struct plan_inputs *inputs, struct error *error);

struct step_record {
    struct step step;
    struct step_report report;
    struct series samples; /* of measured steps only */
};

/* The steps that ran to their end, of all the trial's jobs, in order. */
struct trial_record {
    const char *kind;
    const json_t *settings;
    uint64_t capacity_bytes;
    size_t result_count;
    const struct step_record *steps;
    size_t step_count;
};

/* One outcome for each of the trial's results:
 *
 * [{version, metrics: {NAME: number}, verdicts: {NAME: word}, sentence, flags,
 *   phases: [{name, title, step, from_ms, to_ms, from_bytes, to_bytes, bytes_per_s, iops}],
 *   events: [{name, title, step, t_ms, bytes}],     step is a step's name
 *   details: {},
 *   failed}]    a reason if the record cannot give this result, as after a wrong idle time */
json_t *method_analyse(const struct trial_record *record, struct error *error);
/* Asked after each checkpoint step: whether the rest of the job is not needed. */
bool method_is_complete(const struct trial_record *record);

/* Some results are set against others of their run. That is done as they are read, so that it
 * follows corrections: this adds to the metrics and the sentence of a result as the API shows it.
 */
void method_relate(json_t *result, const json_t *run_results);
bool method_relates(const json_t *result);

enum metric_unit {
    METRIC_IOPS,
    METRIC_BYTES_PER_S,
    METRIC_BYTES,
    METRIC_NS,
    METRIC_SECONDS,
    METRIC_PERCENT,
    METRIC_CELSIUS,
    METRIC_RATIO,
    METRIC_COUNT,
};

enum metric_direction { HIGHER_IS_BETTER, LOWER_IS_BETTER, NOT_RANKED };

struct metric_spec {
    const char *name; /* NULL ends the table */
    const char *title;
    enum metric_unit unit;
    enum metric_direction direction;
    bool main; /* shown where there is room for only a few */
};

struct verdict_spec {
    const char *name; /* NULL ends the table */
    const char *title;
    const char *const *words; /* "undecided" is always allowed as well */
};

/* What a kind of test can report. An unknown kind has empty tables and a NULL title. */
const char *method_kind_title(const char *kind);
const struct metric_spec *method_kind_metrics(const char *kind);
const struct verdict_spec *method_kind_verdicts(const char *kind);
/* Every kind's name, and then NULL. It lives as long as the process. */
const char *const *method_kind_names(void);
