#include "daemon/lab/orders/plans.h"

#include <math.h>

#include "daemon/lab/runs/estimate.h"
#include "db/trials.h"
#include "proto/features.h"
#include "proto/units.h"

#define MOST_KEPT_BYTES (4 * MIB)

enum { ROW_BYTES = 4096 }; /* about what a trial or a result takes as JSON values */

static bool check_policy(const struct order *order, const struct run_plan *plan,
                         struct error *error)
{
    if (plan->deviations.count == 0 || json_get_flag(order->request, "nonstandard"))
        return true;
    AUTO_BUFFER struct buffer reasons = {0};
    remarks_join(&plan->deviations, &reasons);
    return error_set(error, ERROR_INVALID,
                     "this run would be below the lab's policy; submit it as nonstandard to run it "
                     "all the same. %s",
                     buffer_text(&reasons));
}

/* Such a run would end as done, and read as a success. With limits it ends as undecided, which
 * leaves a record of the drive that could not be tested. */
static bool check_not_all_skipped(const struct order *order, const struct run_plan *plan,
                                  struct error *error)
{
    if (order->is_dry || suite_has_limits(order->suite))
        return true;
    for (size_t i = 0; i < plan->trial_count; i++)
        if (plan->trials[i].job_count > 0)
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

static json_t *describe_totals(const struct run_plan *plan)
{
    json_t *totals = json_object();
    json_set_flag(totals, "standard", plan->deviations.count == 0);
    json_object_set_new(totals, "deviations", remarks_to_json(&plan->deviations));
    json_set_number(totals, "expected_s", round((double)plan->expected_ns / NS_PER_S));
    json_set_count(totals, "write_bytes", plan->write_bytes);
    json_set_text(totals, "warning", run_plan_warning(plan));
    json_set_flag(totals, "open_ended", plan->open_ended);
    return totals;
}

static void keep_described(struct order *order, struct shared_plan *shared,
                           const struct run_plan *plan)
{
    for (size_t i = 0; i < plan->trial_count; i++) {
        json_auto_t *trial = describe_trial(&plan->trials[i]);
        buffer_add_text(&shared->described, i > 0 ? "," : "");
        json_write(&shared->described, trial);
    }
    order->kept_bytes += shared->described.size;
}

static void keep_for_store(struct order *order, struct shared_plan *shared,
                           const struct run_plan *plan)
{
    shared->trials = json_array();
    for (size_t i = 0; i < plan->trial_count; i++) {
        json_t *trial = planned_trial_to_json(&plan->trials[i]);
        json_set_text(trial, "title", plan->trials[i].title);
        order->kept_bytes += db_pack_planned_steps(trial);
        json_array_append_new(shared->trials, trial);
    }
    order->kept_bytes += shared->rows * ROW_BYTES;
}

static void keep_whole(struct order *order, struct shared_plan *shared, const struct run_plan *plan)
{
    shared->totals = describe_totals(plan);
    if (order->is_dry)
        keep_described(order, shared, plan);
    else
        keep_for_store(order, shared, plan);
}

static struct run_plan *make_plan(const struct order *order, struct db *db,
                                  const struct shared_plan *shared, struct error *error)
{
    AUTO_PACE struct drive_pace pace = {0};
    struct plan_inputs inputs = {.policy = order->policy, .traces = order->traces, .pace = &pace};
    if (!traits_from_json(shared->traits, &inputs.drive, error))
        return NULL;
    if (!estimate_load_pace(db, shared->estimate, &pace, error))
        return NULL;
    return plan_run(order->suite, &inputs, error);
}

bool plans_share(struct order *order, struct db *db, struct ordered_run *run, struct error *error)
{
    const json_t *traits = json_object_get(run->drive, "traits");
    for (run->plan = 0; run->plan < order->plan_count; run->plan++) {
        const struct shared_plan *known = &order->plans[run->plan];
        if (json_equal(known->traits, traits) && json_equal(known->estimate, run->estimate))
            return true;
    }
    struct shared_plan *shared = ARRAY_APPEND(order->plans, order->plan_count);
    *shared = (struct shared_plan){traits, run->estimate};
    AUTO_RUN_PLAN struct run_plan *plan = make_plan(order, db, shared, error);
    if (plan == NULL)
        return false;
    if (!check_not_all_skipped(order, plan, error))
        return false;
    for (size_t i = 0; i < plan->trial_count; i++) {
        shared->features |= features_of_trial(&plan->trials[i]);
        shared->rows += 1 + plan->trials[i].result_count;
    }
    if (order->kept_bytes < MOST_KEPT_BYTES)
        keep_whole(order, shared, plan);
    return check_policy(order, plan, error);
}

static void drop_large_parts(struct order *order)
{
    for (size_t i = 0; i < order->plan_count; i++) {
        json_decref(TAKE(order->plans[i].totals));
        json_decref(TAKE(order->plans[i].trials));
        buffer_free(&order->plans[i].described);
    }
    order->kept_bytes = 0;
}

bool plans_make_whole(struct order *order, struct db *db, struct shared_plan *shared,
                      struct error *error)
{
    if (shared->totals != NULL)
        return true;
    if (order->kept_bytes >= MOST_KEPT_BYTES)
        drop_large_parts(order);
    AUTO_RUN_PLAN struct run_plan *plan = make_plan(order, db, shared, error);
    if (plan == NULL)
        return false;
    keep_whole(order, shared, plan);
    return true;
}

void plans_free(struct order *order)
{
    drop_large_parts(order);
    free(order->plans);
}

bool order_describe(struct order *order, struct lab_context *context, size_t place,
                    struct buffer *out, struct error *error)
{
    static const char *const drive_keys[] = {"label", "model", "serial", "path", "bench", "target"};
    const json_t *drive = order->runs[place].drive;
    struct shared_plan *plan = &order->plans[order->runs[place].plan];
    if (!plans_make_whole(order, context->db, plan, error))
        return false;
    json_auto_t *head = json_pack("{s:O}", "drive", json_object_get(drive, "id"));
    for (size_t i = 0; i < COUNT_OF(drive_keys); i++)
        json_object_set(head, drive_keys[i], json_object_get(drive, drive_keys[i]));
    json_set_text(head, "suite", json_get_text(order->request, "suite"));
    json_set_integer(head, "suite_version", order->suite_version);
    json_object_update(head, plan->totals);
    double tbw_bytes = json_get_number(json_object_get(drive, "spec"), "tbw_bytes");
    json_set_number(head, "tbw_percent", 100 * json_get_number(head, "write_bytes") / tbw_bytes);
    json_object_set_new(head, "estimate", estimate_describe(order->runs[place].estimate));
    json_write(out, head);
    buffer_truncate(out, out->size - 1);
    buffer_add_text(out, ",\"trials\":[");
    buffer_add(out, buffer_text(&plan->described), plan->described.size);
    buffer_add_text(out, "]}");
    return true;
}
