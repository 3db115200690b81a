/* The test method: suites, the plans that they give for a drive, and the analysis of what was
 * recorded. All of it is pure and may run on any thread. The caller owns what is returned. */
#pragma once

#include <stddef.h>

#include "daemon/method/record.h"
#include "daemon/method/results/outcome.h"
#include "daemon/method/run_plan.h"
#include "proto/embedded.h"
#include "proto/traits.h"

struct suite;

enum { MAX_REPEATS = 100 };

/* NAME.yaml for each built-in suite. */
extern const struct embedded_file builtin_suites[];

#define AUTO_SUITE CLEANUP(suite_release)

struct suite *suite_parse(const char *text, size_t size, struct error *error);
void suite_release(struct suite **suite);
/* Lays an order's repeats and baseline over the suite's; 0 leaves one as it is. */
void suite_override(struct suite *suite, uint64_t repeats, int64_t baseline);
bool suite_has_limits(const struct suite *suite);
/* Gives 0 if no limit needs one, and fails if one does and there is none. */
bool suite_find_baseline(const struct suite *suite, int64_t *run, struct error *error);
/* {title, description, method, tests: [{id, kind, ...}], limits} with the defaults filled in. */
json_t *suite_describe(const struct suite *suite);

/* The least preparation that makes a run standard. */
struct lab_policy {
    uint64_t fills;
    bool trim;
    uint64_t pause_ns;
};

struct drive_pace;

struct plan_inputs {
    struct drive_traits drive;
    struct lab_policy policy;
    const json_t *traces;          /* the library: each trace's description by its name */
    const struct drive_pace *pace; /* for the estimates; may be NULL */
};

/* [{code, message}]: why it cannot be queued, or what would be skipped on any drive. */
json_t *suite_find_warnings(const struct suite *suite, const json_t *traces);
struct run_plan *plan_run(const struct suite *suite, const struct plan_inputs *inputs,
                          struct error *error);

/* One outcome for each of the trial's results, in the arena. A record that cannot give a result, as
 * after a wrong idle time, fails that outcome. */
NEVER_NULL struct outcome *method_analyse(const struct trial_record *record, struct arena *arena);
/* Asked after each checkpoint step: whether the rest of the job is not needed. */
bool method_is_complete(const struct trial_record *record);

/* The name of every kind that a suite may have, and then NULL. It lives as long as the process. */
const char *const *method_kind_names(void);
