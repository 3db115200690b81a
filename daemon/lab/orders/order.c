#include "daemon/lab/orders/order.h"

#include <string.h>

#include "daemon/lab/core/state.h"
#include "daemon/lab/library/naming.h"
#include "daemon/lab/library/suites.h"
#include "daemon/lab/library/traces.h"
#include "daemon/lab/orders/plans.h"
#include "daemon/lab/results/acceptance.h"
#include "daemon/lab/runs/activity.h"
#include "daemon/lab/runs/estimate.h"
#include "daemon/lab/runs/runs.h"
#include "db/benches.h"
#include "db/drives.h"
#include "db/runs.h"
#include "proto/features.h"
#include "proto/text.h"

enum { MAX_DRIVES = 500, MAX_KEY_BYTES = 255, MAX_ROWS = 250000 };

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

static bool check_order(const json_t *order, struct error *error)
{
    if (!json_check_members(order, order_members, error))
        return false;
    if (!naming_check_note(order, error))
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

static bool check_drive(const json_t *drive, struct error *error)
{
    struct drive_traits traits;
    if (text_equal(json_get_text(drive, "state"), "refused"))
        return error_set(error, ERROR_CONFLICT, "its agent refuses it: %s",
                         json_get_text(drive, "reason"));
    if (json_get_text(drive, "bench") == NULL)
        return error_set(error, ERROR_CONFLICT, "it is known only from imported results");
    if (json_get_flag(drive, "bench_removed"))
        return error_set(error, ERROR_CONFLICT, "its bench has been removed");
    if (!traits_from_json(json_object_get(drive, "traits"), &traits, error))
        return false;
    if (traits.capacity_bytes > 0 && traits.sector_bytes > 0)
        return true;
    return error_set(error, ERROR_CONFLICT, "its size is not known");
}

static bool check_agent(struct db *db, const json_t *drive, uint64_t needed, struct error *error)
{
    const char *name = json_get_text(drive, "bench");
    struct bench_row bench;
    if (!db_find_bench(db, name, &bench, error))
        return false;
    return features_require(needed, bench.features, name, error);
}

static bool plan_for_drive(struct order *order, struct lab_context *context, int64_t id,
                           struct error *error)
{
    struct ordered_run *run = ARRAY_APPEND(order->runs, order->run_count);
    run->drive = db_get_drive(context->db, id, error);
    if (run->drive == NULL)
        return false;
    if (!activity_add_to_drive(context, run->drive, error))
        return false;
    if (!check_drive(run->drive, error))
        return false;
    run->estimate = estimate_find_source(context->db, run->drive, order->request, error);
    if (run->estimate == NULL)
        return false;
    if (!plans_share(order, context->db, run, error))
        return false;
    return check_agent(context->db, run->drive, order->plans[run->plan].features, error);
}

static bool plan_for_drives(struct order *order, struct lab_context *context, struct error *error)
{
    size_t rows = 0;
    size_t index;
    const json_t *drive;
    json_array_foreach (json_object_get(order->request, "drives"), index, drive) {
        if (!plan_for_drive(order, context, json_integer_value(drive), error)) {
            blame_order(error);
            return error_prefix(error, "drive %lld", json_integer_value(drive));
        }
        rows += order->plans[order->runs[index].plan].rows;
        if (rows > MAX_ROWS)
            return error_set(error, ERROR_INVALID,
                             "an order may have %d trials and results in all, which this suite "
                             "reaches with %zu drives",
                             MAX_ROWS, index);
    }
    return true;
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

static bool apply_overrides(struct order *order, struct lab_context *context, struct error *error)
{
    const json_t *request = order->request;
    int64_t repeats = json_get_integer(request, "repeats");
    int64_t baseline = json_get_integer(request, "baseline");
    if (json_is_integer(json_object_get(request, "repeats")) &&
        (repeats < 1 || repeats > MAX_REPEATS))
        return error_set(error, ERROR_INVALID, "\"repeats\" must be from 1 to %d", MAX_REPEATS);
    suite_override(order->suite, (uint64_t)repeats, baseline);
    if (!suite_find_baseline(order->suite, &order->baseline, error))
        return false;
    if (baseline != 0 && order->baseline == 0)
        return error_set(error, ERROR_INVALID,
                         "baseline: no limit of this suite is a share of one");
    if (order->baseline == 0)
        return true;
    return lab_check_baseline(context, order->baseline, error);
}

static bool load_suite(struct order *order, struct lab_context *context, struct error *error)
{
    order->suite = lab_load_suite(context, json_get_text(order->request, "suite"),
                                  &order->suite_version, error);
    if (order->suite == NULL)
        return blame_order(error);
    if (!check_suite_version(order->request, order->suite_version, error))
        return false;
    if (!apply_overrides(order, context, error))
        return false;
    order->resolved_suite = suite_describe(order->suite);
    order->traces = lab_describe_traces(context, error);
    return order->traces != NULL;
}

bool order_find_earlier(struct order *order, struct db *db, struct error *error)
{
    if (order->key == NULL)
        return true;
    if (order->key[0] == '\0' || strlen(order->key) > MAX_KEY_BYTES)
        return error_set(error, ERROR_INVALID, "an idempotency key has 1 to %d bytes",
                         MAX_KEY_BYTES);
    json_auto_t *found = db_find_submission(db, order->key, error);
    const json_t *earlier = json_array_get(found, 0);
    if (earlier == NULL)
        return found != NULL;
    if (!json_equal(json_object_get(earlier, "request"), order->request))
        return error_set(error, ERROR_INVALID, "this idempotency key was used for another order");
    order->run_ids = json_incref(json_object_get(earlier, "runs"));
    order->is_repeated = true;
    return true;
}

static bool plan_order(struct order *order, struct lab_context *context, struct error *error)
{
    if (!check_order(order->request, error))
        return false;
    if (!order_find_earlier(order, context->db, error))
        return false;
    if (order->is_repeated)
        return true;
    if (!load_suite(order, context, error))
        return false;
    return plan_for_drives(order, context, error);
}

struct order *lab_plan_order(struct lab_context *context, const json_t *request,
                             const char *submitter, const char *idempotency_key,
                             struct error *error)
{
    struct order *order = memory_new(1, sizeof *order);
    order->request = request;
    order->submitter = submitter;
    order->is_dry = json_get_flag(request, "dry_run");
    order->key = order->is_dry ? NULL : idempotency_key;
    order->policy = context->lab->options.policy;
    if (plan_order(order, context, error))
        return order;
    lab_free_order(order);
    return NULL;
}

void lab_free_order(void *order)
{
    struct order *owned = order;
    plans_free(owned);
    for (size_t place = 0; place < owned->run_count; place++) {
        const struct ordered_run *run = &owned->runs[place];
        for (size_t i = 0; i < run->outline_count; i++)
            free(run->outlines[i].jobs);
        free(run->outlines);
        json_decref(run->drive);
        json_decref(run->estimate);
    }
    free(owned->runs);
    suite_release(&owned->suite);
    json_decref(owned->resolved_suite);
    json_decref(owned->traces);
    json_decref(owned->run_ids);
    free(owned);
}

size_t order_count_drives(const struct order *order)
{
    return json_array_size(json_object_get(order->request, "drives"));
}

const json_t *order_runs(const struct order *order)
{
    return order->run_ids;
}

bool order_is_repeated(const struct order *order)
{
    return order->is_repeated;
}
