/* A kind of test: its settings, the steps that they give, the analysis of their record, and how
 * that is shown. Each is one file in kinds/ and one row in kinds.def. */
#pragma once

#include "daemon/method/layout.h"
#include "daemon/method/method.h"
#include "daemon/method/plan.h"
#include "daemon/method/record.h"
#include "daemon/method/results/finding.h"
#include "daemon/method/settings.h"

struct kind {
    const char *title;
    int version; /* of its analysis: raise it when the same record would give another outcome */
    const struct setting_spec *settings;        /* beside fills, trim and pause, which all have */
    const struct metric_spec *const *metrics;   /* METRICS(...) */
    const struct verdict_spec *const *verdicts; /* VERDICTS(...), or NULL */

    /* Adds one test's trials to the plan. NULL for a kind that is only ever imported. */
    void (*plan)(struct plan *plan, const json_t *settings);
    /* Fills in the outcome of one of the trial's results. The result has a measured step. */
    void (*analyse)(const struct trial_record *record, size_t result, struct outcome *outcome);

    /* The rest may be left out. */

    bool needs_whole_drive; /* it does not take `occupied` */
    bool loads_in_sequence; /* though its settings name no pattern */
    bool judges_throttling; /* else that is looked for in each measured step, after `analyse` */
    /* After a checkpoint: whether the rest of the job is not needed. */
    bool (*is_complete)(const struct trial_record *record);
    /* For rules that span several settings. The message starts with the key. */
    bool (*check)(const json_t *settings, struct error *error);
    /* Whether a result comes from the others, and has no steps of its own. */
    bool (*is_derived)(const struct trial_record *record, size_t result);
    /* In a run with corrections: works out anew what follows from them, with result_derive. */
    void (*derive)(struct result *result, const struct run_results *results);
    /* After that, in every run: adds to `sequel` what only the run's other results can tell. */
    void (*relate)(struct result *result, const struct run_results *results);
    /* What the result has to set against a burst of this access; {0} if nothing. */
    struct counterpart (*offer)(const struct result *result, const struct access *burst,
                                enum counterpart_role role);

    struct layout layout;
};

#define KIND(name, symbol) extern const struct kind symbol;
#include "daemon/method/kinds.def"
#undef KIND

/* NULL for an unknown name. */
const struct kind *kind_find(const char *name);
/* For an unknown name, a kind without a title, metrics or verdicts. */
NEVER_NULL const struct kind *kind_of(const char *name);
/* Every kind's name, and then NULL. */
const char *const *kind_all_names(void);
size_t kind_count_metrics(const struct kind *kind);
size_t kind_count_verdicts(const struct kind *kind);
enum score_part kind_score_part(const struct kind *kind, const struct point *point,
                                const struct metric_spec *metric);
/* As the API shows it. The caller owns it. */
json_t *kind_describe(const char *name);
