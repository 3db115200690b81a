/* An order for runs: checked and planned for every drive before anything is queued. */
#include <math.h>
#include <string.h>

#include "daemon/lab/core/effects.h"
#include "daemon/lab/core/progress.h"
#include "daemon/lab/library/suites.h"
#include "daemon/lab/library/traces.h"
#include "daemon/lab/results/acceptance.h"
#include "daemon/lab/runs/activity.h"
#include "daemon/lab/runs/estimate.h"
#include "daemon/lab/runs/runs.h"
#include "db/acceptance.h"
#include "db/benches.h"
#include "db/drives.h"
#include "db/runs.h"
#include "db/trials.h"
#include "proto/features.h"
#include "proto/text.h"

enum { MAX_DRIVES = 500, MAX_KEY_BYTES = 255 };

static const struct member_spec order_members[] = {{"suite", MEMBER_TEXT, true},
                                                   {"drives", MEMBER_LIST, true},
                                                   {"nonstandard", MEMBER_FLAG},
                                                   {"dry_run", MEMBER_FLAG},
                                                   {"priority", MEMBER_INTEGER},
                                                   {"hold", MEMBER_FLAG},
                                                   {"note", MEMBER_TEXT},
                                                   {"suite_version", MEMBER_INTEGER},
                                                   {"repeats", MEMBER_INTEGER},
                                                   {"baseline", MEMBER_INTEGER},
                                                   {0}};

/* Drives that are alike share a plan, which is large. */
struct shared_plan {
    const json_t *traits, *estimate;
    struct run_plan *plan;
};

struct ordered_run {
    json_t *drive;
    json_t *estimate; /* its source */
    const struct run_plan *plan;
};

struct submission {
    struct lab_context *context;
    const json_t *order;
    const char *submitter;
    const struct suite *suite;
    int64_t suite_version, baseline;
    const json_t *traces;
    struct shared_plan *plans;
    size_t plan_count;
    struct ordered_run *runs;
    size_t run_count;
};

static void submission_free(struct submission *submission)
{
    for (size_t i = 0; i < submission->plan_count; i++)
        run_plan_release(&submission->plans[i].plan);
    for (size_t i = 0; i < submission->run_count; i++) {
        json_decref(submission->runs[i].drive);
        json_decref(submission->runs[i].estimate);
    }
    free(submission->plans);
    free(submission->runs);
}

static bool check_order(const json_t *order, struct error *error)
{
    if (!json_check_members(order, order_members, error) || !lab_check_note(order, error))
        return false;
    const json_t *drives = json_object_get(order, "drives");
    if (json_array_size(drives) == 0 || json_array_size(drives) > MAX_DRIVES)
        return error_set(error, ERROR_INVALID, "\"drives\" must list 1 to %d drives", MAX_DRIVES);
    for (size_t i = 0; i < json_array_size(drives); i++) {
        const json_t *id = json_array_get(drives, i);
        if (!json_is_integer(id))
            return error_set(error, ERROR_INVALID,
                             "\"drives\" must list the drives' ids, as numbers");
        for (size_t other = 0; other < i; other++)
            if (json_equal(id, json_array_get(drives, other)))
                return error_set(error, ERROR_INVALID, "drive %lld is listed twice",
                                 json_integer_value(id));
    }
    return true;
}

/* What an order names and does not exist is a mistake in it, not a missing route. */
static bool blame_order(struct error *error)
{
    if (error->kind == ERROR_NOT_FOUND)
        error->kind = ERROR_INVALID;
    return false;
}

static bool check_drive(const json_t *drive, struct drive_traits *traits, struct error *error)
{
    if (text_equal(json_get_text(drive, "state"), "refused"))
        return error_set(error, ERROR_CONFLICT, "its agent refuses it: %s",
                         json_get_text(drive, "reason"));
    if (json_get_text(drive, "bench") == NULL)
        return error_set(error, ERROR_CONFLICT, "it is known only from imported results");
    if (json_get_flag(drive, "bench_removed"))
        return error_set(error, ERROR_CONFLICT, "its bench has been removed");
    if (!traits_from_json(json_object_get(drive, "traits"), traits, error))
        return false;
    return (traits->capacity_bytes > 0 && traits->sector_bytes > 0) ||
           error_set(error, ERROR_CONFLICT, "its size is not known");
}

static bool check_policy(const json_t *order, const struct run_plan *plan, struct error *error)
{
    if (plan->deviations.count == 0 || json_get_flag(order, "nonstandard"))
        return true;
    AUTO_BUFFER struct buffer reasons = {0};
    remarks_join(&plan->deviations, &reasons);
    return error_set(error, ERROR_INVALID,
                     "this run would be below the lab's policy; submit it as nonstandard to run it "
                     "all the same. %s",
                     buffer_text(&reasons));
}

static bool has_jobs(const struct run_plan *plan)
{
    for (size_t i = 0; i < plan->trial_count; i++)
        if (plan->trials[i].job_count > 0)
            return true;
    return false;
}

/* Such a run would end as done, and read as a success. With limits it ends as undecided, which
 * leaves a record of the drive that could not be tested. */
static bool check_not_all_skipped(const struct submission *submission, const struct run_plan *plan,
                                  struct error *error)
{
    if (has_jobs(plan) || suite_has_limits(submission->suite) ||
        json_get_flag(submission->order, "dry_run"))
        return true;
    return error_set(error, ERROR_INVALID, "every test would be skipped, such as \"%s\": %s",
                     plan->trials[0].test, plan->trials[0].results[0].skipped);
}

static uint64_t features_of_trial(const struct planned_trial *trial)
{
    uint64_t needed = 0;
    for (size_t job = 0; job < trial->job_count; job++)
        for (size_t i = 0; i < trial->jobs[job].step_count; i++)
            needed |= step_needs(&trial->jobs[job].steps[i]);
    return needed;
}

static bool check_agent(struct lab_context *context, const json_t *drive,
                        const struct run_plan *plan, struct error *error)
{
    const char *name = json_get_text(drive, "bench");
    struct bench_row bench;
    if (!db_find_bench(context->db, name, &bench, error))
        return false;
    uint64_t needed = 0;
    for (size_t i = 0; i < plan->trial_count; i++)
        needed |= features_of_trial(&plan->trials[i]);
    return features_require(needed, bench.features, name, error);
}

static const struct run_plan *plan_once(struct submission *submission,
                                        const struct ordered_run *run, struct plan_inputs inputs,
                                        struct error *error)
{
    const json_t *traits = json_object_get(run->drive, "traits");
    for (size_t i = 0; i < submission->plan_count; i++)
        if (json_equal(submission->plans[i].traits, traits) &&
            json_equal(submission->plans[i].estimate, run->estimate))
            return submission->plans[i].plan;
    AUTO_PACE struct drive_pace pace = {0};
    if (!estimate_load_pace(submission->context->db, run->estimate, &pace, error))
        return NULL;
    inputs.pace = &pace;
    struct run_plan *plan = plan_run(submission->suite, &inputs, error);
    if (plan != NULL)
        *ARRAY_APPEND(submission->plans, submission->plan_count) =
            (struct shared_plan){traits, run->estimate, plan};
    return plan;
}

static bool plan_for_drive(struct submission *submission, int64_t id, struct ordered_run *run,
                           struct error *error)
{
    struct lab_context *context = submission->context;
    struct plan_inputs inputs = {.policy = context->lab->options.policy,
                                 .traces = submission->traces};
    run->drive = db_get_drive(context->db, id, error);
    if (run->drive == NULL || !activity_add_to_drive(context, run->drive, error))
        return false;
    if (!check_drive(run->drive, &inputs.drive, error))
        return false;
    run->estimate = estimate_find_source(context->db, run->drive, submission->order, error);
    if (run->estimate == NULL)
        return false;
    run->plan = plan_once(submission, run, inputs, error);
    if (run->plan == NULL)
        return false;
    if (!check_agent(context, run->drive, run->plan, error))
        return false;
    if (!check_not_all_skipped(submission, run->plan, error))
        return false;
    return check_policy(submission->order, run->plan, error);
}

static json_t *describe_job(const struct planned_job *job)
{
    json_t *json = json_object();
    json_set_number(json, "pause_s", (double)job->pause_ns / NS_PER_S);
    json_set_flag(json, "measures", job->measures);
    double times = planned_job_times(job);
    json_set_number(json, "expected_s", times * (double)job->expected_ns / NS_PER_S);
    json_set_count(json, "write_bytes", (uint64_t)(times * (double)job->write_bytes));
    json_set_flag(json, "cycles", job->course.cycles);
    json_set_flag(json, "open_ended", job_course_is_endless(&job->course));
    json_object_set_new(json, "steps", planned_steps_to_json(job));
    return json;
}

static json_t *describe_trial(const struct planned_trial *trial)
{
    json_t *jobs = json_array();
    for (size_t i = 0; i < trial->job_count; i++)
        json_array_append_new(jobs, describe_job(&trial->jobs[i]));
    return json_pack("{s:s, s:s, s:s, s:s?, s:o}", "test", trial->test, "kind", trial->kind,
                     "title", trial->title, "skipped",
                     trial->job_count == 0 ? trial->results[0].skipped : NULL, "jobs", jobs);
}

static json_t *describe_plan(const struct submission *submission, const struct ordered_run *run)
{
    static const char *const drive_keys[] = {"label", "model", "serial", "path", "bench", "target"};
    const struct run_plan *plan = run->plan;
    json_t *described = json_pack("{s:O}", "drive", json_object_get(run->drive, "id"));
    for (size_t i = 0; i < COUNT_OF(drive_keys); i++)
        json_object_set(described, drive_keys[i], json_object_get(run->drive, drive_keys[i]));
    json_object_set(described, "suite", json_object_get(submission->order, "suite"));
    json_set_integer(described, "suite_version", submission->suite_version);
    json_set_flag(described, "standard", plan->deviations.count == 0);
    json_object_set_new(described, "deviations", remarks_to_json(&plan->deviations));
    double tbw_bytes = json_get_number(json_object_get(run->drive, "spec"), "tbw_bytes");
    json_set_number(described, "expected_s", round((double)plan->expected_ns / NS_PER_S));
    json_set_count(described, "write_bytes", plan->write_bytes);
    json_set_number(described, "tbw_percent", 100 * (double)plan->write_bytes / tbw_bytes);
    json_set_text(described, "warning", run_plan_warning(plan));
    json_set_flag(described, "open_ended", plan->open_ended);
    json_object_set_new(described, "estimate", estimate_describe(run->estimate));
    json_t *trials = json_array();
    json_object_set_new(described, "trials", trials);
    for (size_t i = 0; i < plan->trial_count; i++)
        json_array_append_new(trials, describe_trial(&plan->trials[i]));
    return described;
}

/* Returns the run's id, or 0. */
static int64_t queue_run(const struct submission *submission, const struct ordered_run *ordered,
                         struct error *error)
{
    const struct run_plan *plan = ordered->plan;
    json_auto_t *deviations = remarks_to_json(&plan->deviations);
    struct db *db = submission->context->db;
    json_auto_t *resolved = suite_describe(submission->suite);
    struct new_run run = {.drive = json_get_integer(ordered->drive, "id"),
                          .suite = json_get_text(submission->order, "suite"),
                          .suite_version = submission->suite_version,
                          .resolved_suite = resolved,
                          .deviations = deviations,
                          .priority = json_get_integer(submission->order, "priority"),
                          .note = json_get_text(submission->order, "note"),
                          .submitter = submission->submitter,
                          .write_bytes = plan->open_ended ? 0 : plan->write_bytes,
                          .now_ms = clock_wall_ms()};
    struct event event = {.type = EVENT_SUBMIT,
                          .run = db_add_run(db, &run, error),
                          .drive = run.drive,
                          .priority = run.priority,
                          .held = json_get_flag(submission->order, "hold"),
                          .capacity_bytes = json_get_count(ordered->drive, "capacity_bytes")};
    if (event.run == 0)
        return 0;
    for (size_t i = 0; i < plan->trial_count; i++) {
        json_auto_t *trial = planned_trial_to_json(&plan->trials[i]);
        if (db_add_trial(db, event.run, i, trial, plan->trials[i].title, error) == 0)
            return 0;
    }
    if (!db_set_run_baseline(db, event.run, submission->baseline, error))
        return 0;
    if (!has_jobs(plan) && !db_end_run(db, event.run, "done", NULL, run.now_ms, error))
        return 0;
    if (!lab_judge_run(submission->context, event.run, error))
        return 0;
    if (!has_jobs(plan))
        return event.run;
    if (!progress_load_outlines(db, event.run, &event.trials, &event.trial_count, error))
        return 0;
    return effects_of_event(submission->context, &event, error) ? event.run : 0;
}

/* The plans of a dry run, or else the new runs' ids. */
static json_t *carry_out(struct submission *submission, struct error *error)
{
    json_auto_t *answers = json_array();
    size_t index;
    const json_t *drive;
    json_array_foreach (json_object_get(submission->order, "drives"), index, drive) {
        struct ordered_run *run = ARRAY_APPEND(submission->runs, submission->run_count);
        if (!plan_for_drive(submission, json_integer_value(drive), run, error)) {
            blame_order(error);
            error_prefix(error, "drive %lld", json_integer_value(drive));
            return NULL;
        }
    }
    for (size_t i = 0; i < submission->run_count; i++) {
        if (json_get_flag(submission->order, "dry_run")) {
            json_array_append_new(answers, describe_plan(submission, &submission->runs[i]));
            continue;
        }
        int64_t id = queue_run(submission, &submission->runs[i], error);
        if (id == 0)
            return NULL;
        json_array_append_new(answers, json_integer(id));
    }
    return TAKE(answers);
}

static bool check_suite_version(const json_t *order, int64_t version, struct error *error)
{
    const json_t *named = json_object_get(order, "suite_version");
    if (!json_is_integer(named) || json_integer_value(named) == version)
        return true;
    return error_set(
        error, ERROR_CONFLICT,
        "the suite %s has changed: it is at version %lld, not %lld, so nothing was queued",
        json_get_text(order, "suite"), (long long)version, json_integer_value(named));
}

static bool apply_overrides(struct submission *submission, struct suite *suite, struct error *error)
{
    const json_t *order = submission->order;
    int64_t repeats = json_get_integer(order, "repeats"),
            baseline = json_get_integer(order, "baseline");
    if (json_is_integer(json_object_get(order, "repeats")) &&
        (repeats < 1 || repeats > MAX_REPEATS))
        return error_set(error, ERROR_INVALID, "\"repeats\" must be from 1 to %d", MAX_REPEATS);
    suite_override(suite, (uint64_t)repeats, baseline);
    if (!suite_find_baseline(suite, &submission->baseline, error))
        return false;
    if (baseline != 0 && submission->baseline == 0)
        return error_set(error, ERROR_INVALID,
                         "baseline: no limit of this suite is a share of one");
    return submission->baseline == 0 ||
           lab_check_baseline(submission->context, submission->baseline, error);
}

static json_t *take_order(struct lab_context *context, const json_t *order, const char *submitter,
                          struct error *error)
{
    CLEANUP(submission_free)
    struct submission submission = {.context = context, .order = order, .submitter = submitter};
    AUTO_SUITE struct suite *suite =
        lab_load_suite(context, json_get_text(order, "suite"), &submission.suite_version, error);
    if (suite == NULL) {
        blame_order(error);
        return NULL;
    }
    if (!check_suite_version(order, submission.suite_version, error))
        return NULL;
    if (!apply_overrides(&submission, suite, error))
        return NULL;
    json_auto_t *traces = lab_describe_traces(context, error);
    submission.suite = suite;
    submission.traces = traces;
    return traces != NULL ? carry_out(&submission, error) : NULL;
}

static json_t *take_order_once(struct lab_context *context, const json_t *order,
                               const char *submitter, const char *key, struct error *error)
{
    if (key[0] == '\0' || strlen(key) > MAX_KEY_BYTES) {
        error_set(error, ERROR_INVALID, "an idempotency key has 1 to %d bytes", MAX_KEY_BYTES);
        return NULL;
    }
    json_auto_t *found = db_find_submission(context->db, key, error);
    const json_t *earlier = json_array_get(found, 0);
    if (earlier != NULL && json_equal(json_object_get(earlier, "request"), order))
        return json_incref(json_object_get(earlier, "runs"));
    if (earlier != NULL)
        error_set(error, ERROR_INVALID, "this idempotency key was used for another order");
    if (found == NULL || earlier != NULL)
        return NULL;
    json_auto_t *ids = take_order(context, order, submitter, error);
    return ids != NULL && db_add_submission(context->db, key, order, ids, error) ? TAKE(ids) : NULL;
}

json_t *lab_submit_runs(struct lab_context *context, const json_t *order, const char *submitter,
                        const char *idempotency_key, struct error *error)
{
    if (!check_order(order, error))
        return NULL;
    if (json_get_flag(order, "dry_run") || idempotency_key == NULL)
        return take_order(context, order, submitter, error);
    return take_order_once(context, order, submitter, idempotency_key, error);
}
