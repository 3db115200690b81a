/* An order's runs are stored as drafts, a few at a time, and become runs in one transaction. Drafts
 * that an order leaves behind are swept. */
#include "daemon/lab/core/effects.h"
#include "daemon/lab/core/progress.h"
#include "daemon/lab/orders/plans.h"
#include "daemon/lab/results/acceptance.h"
#include "db/acceptance.h"
#include "db/drafts.h"
#include "db/runs.h"
#include "db/trials.h"

#define TURN_NS (15 * NS_PER_MS)

static bool begin_draft(struct lab_context *context, const struct order *order,
                        struct ordered_run *run, struct error *error)
{
    const json_t *totals = order->plans[run->plan].totals;
    bool open_ended = json_get_flag(totals, "open_ended");
    struct new_run row = {.drive = json_get_integer(run->drive, "id"),
                          .is_draft = true,
                          .suite = json_get_text(order->request, "suite"),
                          .suite_version = order->suite_version,
                          .resolved_suite = order->resolved_suite,
                          .deviations = json_object_get(totals, "deviations"),
                          .priority = json_get_integer(order->request, "priority"),
                          .note = json_get_text(order->request, "note"),
                          .submitter = order->submitter,
                          .write_bytes = open_ended ? 0 : json_get_count(totals, "write_bytes"),
                          .now_ms = clock_wall_ms()};
    if (id_map_find(&context->lab->scheduler->drives, row.drive) == NULL)
        return error_set(error, ERROR_CONFLICT, "drive %lld has just turned out to be another",
                         (long long)row.drive);
    if (order->baseline != 0 && !lab_check_baseline(context, order->baseline, error))
        return false;
    run->id = db_add_run(context->db, &row, error);
    if (run->id == 0)
        return false;
    return db_set_run_baseline(context->db, run->id, order->baseline, error);
}

static bool store_next_trial(struct lab_context *context, struct order *order, struct error *error)
{
    struct ordered_run *run = &order->runs[order->runs_stored];
    const json_t *trials = order->plans[run->plan].trials;
    const json_t *trial = json_array_get(trials, run->trials_stored);
    if (run->id == 0 && !begin_draft(context, order, run, error))
        return false;
    if (db_add_trial(context->db, run->id, run->trials_stored, trial, json_get_text(trial, "title"),
                     error) == 0)
        return false;
    if (++run->trials_stored < json_array_size(trials))
        return true;
    order->runs_stored++;
    if (!lab_judge_run(context, run->id, error))
        return false;
    return progress_load_outlines(context->db, run->id, &run->outlines, &run->outline_count, error);
}

static struct shared_plan *next_plan(const struct order *order)
{
    return &order->plans[order->runs[order->runs_stored].plan];
}

static bool plan_next(void *order, struct lab_context *context, struct error *error)
{
    return plans_make_whole(order, context->db, next_plan(order), error);
}

static bool publish_drafts(struct db *db, struct order *order, struct error *error)
{
    order->run_ids = json_array();
    for (size_t i = 0; i < order->run_count; i++) {
        if (!db_publish_draft(db, order->runs[i].id, error))
            return false;
        json_array_append_new(order->run_ids, json_integer(order->runs[i].id));
    }
    if (order->key == NULL)
        return true;
    return db_add_submission(db, order->key, order->request, order->run_ids, error);
}

/* All its tests are skipped. */
static bool end_at_once(struct lab_context *context, int64_t run, struct error *error)
{
    if (!db_end_run(context->db, run, "done", NULL, clock_wall_ms(), error))
        return false;
    return lab_judge_run(context, run, error);
}

static bool submit_run(struct lab_context *context, const struct order *order,
                       struct ordered_run *run, struct error *error)
{
    if (run->outline_count == 0)
        return end_at_once(context, run->id, error);
    struct event event = {.type = EVENT_SUBMIT,
                          .run = run->id,
                          .drive = json_get_integer(run->drive, "id"),
                          .priority = json_get_integer(order->request, "priority"),
                          .held = json_get_flag(order->request, "hold"),
                          .capacity_bytes = json_get_count(run->drive, "capacity_bytes"),
                          .trial_count = run->outline_count};
    event.trials = TAKE(run->outlines);
    run->outline_count = 0;
    return effects_of_event(context, &event, error);
}

bool lab_queue_order(struct lab_context *context, struct order *order, struct error *error)
{
    if (!order_find_earlier(order, context->db, error))
        return false;
    if (order->is_repeated)
        return true;
    uint64_t began_ns = clock_boot_ns();
    context->lab->drafted_ns = began_ns;
    while (order->runs_stored < order->run_count) {
        if (next_plan(order)->totals == NULL) {
            lab_go_on_after(context, plan_next, order);
            break;
        }
        if (clock_boot_ns() >= began_ns + TURN_NS) {
            lab_go_on(context);
            break;
        }
        if (!store_next_trial(context, order, error))
            return false;
    }
    context->lab->task_is_routine = lab_goes_on(context);
    if (lab_goes_on(context))
        return true;
    if (!publish_drafts(context->db, order, error))
        return false;
    for (size_t i = 0; i < order->run_count; i++)
        if (!submit_run(context, order, &order->runs[i], error))
            return false;
    return true;
}
