/* A kind of test: its settings, the steps that they give, and the analysis of their record. Each
 * is one file in kinds/ and one row in kinds.def. */
#pragma once

#include "daemon/method/method.h"
#include "daemon/method/outcome.h"
#include "daemon/method/plan.h"
#include "daemon/method/settings.h"

struct kind {
    const char *title;
    int version; /* of its analysis: raise it when the same record would give another outcome */
    const struct setting_spec *settings; /* beside fills, trim and pause, which all kinds have */
    const struct metric_spec *metrics;
    const struct verdict_spec *verdicts; /* or NULL */

    /* Adds one test's trials to the plan. */
    void (*plan)(struct plan *plan, const json_t *settings);
    /* Fills in the outcome of one of the trial's results. The result has a measured step. */
    void (*analyse)(const struct trial_record *record, size_t result, json_t *outcome);
    /* For kinds with checkpoints, or NULL. */
    bool (*is_complete)(const struct trial_record *record);
    /* For rules that span several settings, or NULL. The message starts with the key. */
    bool (*check)(const json_t *settings, struct error *error);
    /* Whether a result comes from the others, and has no steps of its own; or NULL. */
    bool (*is_derived)(const struct trial_record *record, size_t result);
};

#define KIND(name, symbol) extern const struct kind symbol;
#include "daemon/method/kinds.def"
#undef KIND

/* NULL for an unknown name. */
const struct kind *kind_find(const char *name);
