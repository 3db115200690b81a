#include "daemon/lab/results/acceptance.h"

#include "daemon/lab/results/loader.h"
#include "daemon/method/limits/checks.h"
#include "db/acceptance.h"
#include "db/runs.h"
#include "proto/text.h"

static enum run_course find_course(const char *state)
{
    if (text_equal(state, "done"))
        return RUN_IS_DONE;
    bool cut_short = text_equal(state, "failed") || text_equal(state, "cancelled");
    return cut_short ? RUN_WAS_CUT_SHORT : RUN_GOES_ON;
}

static bool save_checks(struct db *db, int64_t run, const struct checks *checks,
                        struct error *error)
{
    if (checks->count == 0)
        return db_save_acceptance(db, run, NULL, NULL, error);
    json_auto_t *stored = checks_to_json(checks);
    return db_save_acceptance(db, run, acceptance_names[checks_sum_up(checks)], stored, error);
}

bool lab_judge_run(struct lab_context *context, int64_t run, struct error *error)
{
    json_auto_t *stored = db_get_run_evidence(context->db, run, error);
    if (stored == NULL)
        return false;
    AUTO_ARENA struct arena arena = {0};
    AUTO_RESULT_READER struct result_reader reader = {&arena};
    struct run_results results = {0}, baseline = {0};
    int64_t baseline_id = json_get_integer(stored, "baseline");
    if (!lab_load_results(context->db, 0, run, &reader, &results, error))
        return false;
    if (baseline_id != 0 &&
        !lab_load_results(context->db, 0, baseline_id, &reader, &baseline, error))
        return false;
    struct run_evidence evidence = {
        .course = find_course(json_get_text(stored, "state")),
        .results = &results,
        .spec = json_object_get(stored, "spec"),
        .health_before = json_object_get(stored, "health_before"),
        .health_after = json_object_get(stored, "health_after"),
        .baseline = baseline_id != 0 ? &baseline : NULL,
        .baseline_has_other_target = json_get_flag(stored, "baseline_has_other_target"),
    };
    struct limits limits = limits_from_json(&arena, json_object_get(stored, "limits"));
    struct checks checks = checks_make(&arena, &limits, &evidence);
    return save_checks(context->db, run, &checks, error);
}

/* False for NULL, which is a list that could not be read. */
static bool judge_each(struct lab_context *context, const json_t *runs, struct error *error)
{
    for (size_t i = 0; i < json_array_size(runs); i++)
        if (!lab_judge_run(context, json_get_integer(json_array_get(runs, i), "id"), error))
            return false;
    return runs != NULL;
}

bool lab_judge_run_and_followers(struct lab_context *context, int64_t run, struct error *error)
{
    if (!lab_judge_run(context, run, error))
        return false;
    json_auto_t *followers = db_list_runs_on_baseline(context->db, run, error);
    return judge_each(context, followers, error);
}

bool lab_judge_drive(struct lab_context *context, int64_t drive, struct error *error)
{
    json_auto_t *runs = db_list_judged_runs(context->db, drive, error);
    return judge_each(context, runs, error);
}

json_t *lab_get_run_facts(struct lab_context *context, int64_t run, enum unit_system units,
                          struct error *error)
{
    json_t *facts = db_get_run_facts(context->db, run, error);
    checks_put_in_words(json_object_get(facts, "checks"), units);
    return facts;
}

json_t *lab_list_acceptances(struct lab_context *context, const json_t *ids, enum unit_system units,
                             struct error *error)
{
    json_auto_t *runs = json_array();
    for (size_t i = 0; i < json_array_size(ids); i++) {
        int64_t id = json_integer_value(json_array_get(ids, i));
        json_auto_t *run = db_get_run(context->db, id, error);
        json_auto_t *facts = run != NULL ? lab_get_run_facts(context, id, units, error) : NULL;
        if (facts == NULL) {
            error_write_prefix(error, "run %lld", (long long)id);
            return NULL;
        }
        json_object_del(facts, "bench_facts");
        json_object_del(facts, "health");
        json_object_update(run, facts);
        json_array_append(runs, run);
    }
    return TAKE(runs);
}

bool lab_check_not_baseline(struct lab_context *context, int64_t run, struct error *error)
{
    json_auto_t *followers = db_list_runs_on_baseline(context->db, run, error);
    size_t count = json_array_size(followers);
    if (count == 0)
        return followers != NULL;
    return error_set(error, ERROR_CONFLICT,
                     "run %lld is the baseline of run %lld%s, whose acceptance rests on it",
                     (long long)run,
                     (long long)json_get_integer(json_array_get(followers, 0), "id"),
                     count > 1 ? " and others" : "");
}

bool lab_check_baseline(struct lab_context *context, int64_t run, struct error *error)
{
    json_auto_t *found = db_get_run(context->db, run, error);
    if (found == NULL && error->kind == ERROR_NOT_FOUND)
        return error_set(error, ERROR_INVALID, "baseline: there is no run %lld", (long long)run);
    if (found == NULL)
        return false;
    if (!text_equal(json_get_text(found, "state"), "done"))
        return error_set(error, ERROR_INVALID, "baseline: run %lld is %s, not done", (long long)run,
                         json_get_text(found, "state"));
    return true;
}
