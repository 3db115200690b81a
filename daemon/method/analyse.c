/* What every analysis has in common: it checks the record, and then asks the kind. */
#include <math.h>

#include "daemon/method/kind.h"

/* How far an idle step's reported length may be from what was asked. */
static const double IDLE_SHORT_SHARE = 0.01, IDLE_LONG_SHARE = 0.05, IDLE_LONG_S = 2;

static void check_idle_time(const struct step_record *idle, json_t *outcome)
{
    double asked_s = (double)idle->step.duration_ns / NS_PER_S;
    double took_s = (double)idle->report.elapsed_ns / NS_PER_S;
    if (took_s < asked_s * (1 - IDLE_SHORT_SHARE) ||
        took_s > asked_s + fmax(IDLE_LONG_S, asked_s * IDLE_LONG_SHARE))
        outcome_fail(outcome, "The idle time \"%s\" lasted %s instead of %s.", idle->step.name,
                     say_seconds(took_s).text, say_seconds(asked_s).text);
}

static void check_steps(const struct trial_record *record, size_t result, json_t *outcome)
{
    for (size_t i = 0; i < record->step_count; i++) {
        const struct step_record *entry = &record->steps[i];
        const struct step *step = &entry->step;
        if (step->kind == STEP_IDLE && !step->idle.until_settled)
            check_idle_time(entry, outcome);
        /* How fast a preparation ran casts no doubt on the result. */
        if (step->measured ? step->result == result : step->kind != STEP_LOAD)
            json_merge_remarks(json_object_get(outcome, "flags"), entry->report.flags);
    }
    const struct kind *kind = kind_find(record->kind);
    if (record_measured(record, result) == NULL &&
        (kind->is_derived == NULL || !kind->is_derived(record, result)))
        outcome_fail(outcome, "Nothing was measured.");
}

json_t *method_analyse(const struct trial_record *record, struct error *error)
{
    const struct kind *kind = kind_find(record->kind);
    if (kind == NULL && record->result_count > 0) {
        error_write(error, ERROR_INVALID, "there is no analysis for the kind \"%s\"", record->kind);
        return NULL;
    }
    json_t *outcomes = json_array();
    for (size_t result = 0; result < record->result_count; result++) {
        json_t *outcome = json_pack("{s:i, s:{}, s:{}, s:s, s:[], s:[], s:[], s:{}}", "version",
                                    kind->version, "metrics", "verdicts", "sentence", "", "flags",
                                    "phases", "events", "details");
        json_array_append_new(outcomes, outcome);
        check_steps(record, result, outcome);
        if (json_object_get(outcome, "failed") == NULL)
            kind->analyse(record, result, outcome);
    }
    return outcomes;
}

bool method_is_complete(const struct trial_record *record)
{
    const struct kind *kind = kind_find(record->kind);
    return kind != NULL && kind->is_complete != NULL && kind->is_complete(record);
}
