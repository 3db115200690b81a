#include "daemon/lab/results/reanalysis.h"

#include "daemon/lab/results/acceptance.h"
#include "daemon/lab/results/analysis.h"
#include "db/runs.h"
#include "db/trials.h"
#include "proto/clock.h"

/* Agents' reports wait for the same reader. */
#define TURN_NS (50 * NS_PER_MS)

static bool work_out_some(void *state, struct lab_context *context, struct error *error)
{
    struct reanalysis *reanalysis = state;
    /* The trials' ids of a deleted run may be another's. */
    json_auto_t *run = db_get_run(context->db, reanalysis->run, error);
    if (run == NULL)
        return false;
    uint64_t until_ns = clock_boot_ns() + TURN_NS;
    do {
        const json_t *trial = json_array_get(reanalysis->trials, reanalysis->next++);
        json_auto_t *outcomes = lab_work_out_trial(context, json_get_integer(trial, "trial"),
                                                   json_get_count(trial, "attempt"), error);
        if (outcomes == NULL)
            return false;
        json_array_extend(reanalysis->outcomes, outcomes);
    } while (reanalysis->next < json_array_size(reanalysis->trials) && clock_boot_ns() < until_ns);
    return true;
}

bool lab_analyse_run(struct lab_context *context, int64_t run, struct reanalysis *reanalysis,
                     struct error *error)
{
    if (reanalysis->trials == NULL) {
        reanalysis->run = run;
        reanalysis->outcomes = json_array();
        reanalysis->trials = db_list_analysed_trials(context->db, run, error);
    }
    if (reanalysis->trials == NULL)
        return false;
    if (!lab_store_outcomes(context, reanalysis->outcomes, error))
        return false;
    json_array_clear(reanalysis->outcomes);
    if (reanalysis->next == json_array_size(reanalysis->trials))
        return lab_judge_run_and_followers(context, run, error);
    lab_go_on_after(context, work_out_some, reanalysis);
    return true;
}

void reanalysis_free(void *reanalysis)
{
    struct reanalysis *owned = reanalysis;
    json_decref(owned->trials);
    json_decref(owned->outcomes);
    free(owned);
}
