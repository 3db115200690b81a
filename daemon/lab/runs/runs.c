#include "daemon/lab/runs/runs.h"

#include "daemon/lab/core/effects.h"
#include "daemon/lab/library/naming.h"
#include "daemon/lab/results/acceptance.h"
#include "daemon/lab/results/results.h"
#include "daemon/lab/results/saved_comparisons.h"
#include "daemon/lab/runs/activity.h"
#include "proto/health.h"
#include "proto/text.h"

json_t *lab_list_runs(struct lab_context *context, const struct run_filter *filter,
                      struct page *page, struct error *error)
{
    json_auto_t *runs = lab_close_page(
        db_list_runs(context->db, filter, page->after, page->limit + 1, error), page);
    for (size_t i = 0; i < json_array_size(runs); i++)
        if (!activity_add_to_run(context, json_array_get(runs, i), error))
            return NULL;
    return TAKE(runs);
}

json_t *lab_get_run_summary(struct lab_context *context, int64_t id, struct error *error)
{
    json_auto_t *run = db_get_run(context->db, id, error);
    return run != NULL && activity_add_to_run(context, run, error) ? TAKE(run) : NULL;
}

static json_t *health_differences(const json_t *health)
{
    json_t *differences = json_object();
    const json_t *before = json_object_get(json_object_get(health, "before"), "values");
    const char *name;
    const json_t *after;
    json_object_foreach (json_object_get(json_object_get(health, "after"), "values"), name, after) {
        const json_t *earlier = json_object_get(before, name);
        if (json_is_number(earlier) && json_is_number(after))
            json_set_number(differences, name,
                            json_number_value(after) - json_number_value(earlier));
    }
    return differences;
}

json_t *lab_get_run(struct lab_context *context, int64_t id, struct error *error)
{
    json_auto_t *run = lab_get_run_summary(context, id, error);
    json_auto_t *facts = run != NULL ? lab_get_run_facts(context, id, UNITS_BINARY, error) : NULL;
    if (facts == NULL)
        return NULL;
    if (json_object_set_new(run, "results", lab_list_results(context, id, error)) != 0)
        return NULL;
    json_t *health = json_object_get(facts, "health");
    json_object_set_new(health, "differences", health_differences(health));
    json_object_set_new(
        health, "changes",
        health_list_changes(json_object_get(json_object_get(health, "before"), "values"),
                            json_object_get(json_object_get(health, "after"), "values")));
    json_object_update(run, facts);
    return TAKE(run);
}

json_t *lab_get_runs(struct lab_context *context, const json_t *ids, struct error *error)
{
    json_auto_t *runs = json_array();
    for (size_t i = 0; i < json_array_size(ids); i++) {
        int64_t id = json_integer_value(json_array_get(ids, i));
        if (json_array_append_new(runs, lab_get_run(context, id, error)) != 0)
            return NULL;
    }
    return TAKE(runs);
}

static json_t *steer_run(struct lab_context *context, const struct event *event,
                         struct error *error)
{
    json_auto_t *run = db_get_run(context->db, event->run, error);
    const char *state = json_get_text(run, "state");
    bool repeated = event->type == EVENT_CANCEL && text_equal(state, "cancelled");
    if (json_get_text(run, "ended_at") != NULL && !repeated) {
        error_set(error, ERROR_CONFLICT, "run %lld has ended: it is %s", (long long)event->run,
                  state);
        return NULL;
    }
    if (run == NULL)
        return NULL;
    if (!effects_of_event(context, event, error))
        return NULL;
    return lab_get_run_summary(context, event->run, error);
}

json_t *lab_cancel_run(struct lab_context *context, int64_t id, struct error *error)
{
    return steer_run(context, &(struct event){.type = EVENT_CANCEL, .run = id}, error);
}

json_t *lab_hold_run(struct lab_context *context, int64_t id, struct error *error)
{
    return steer_run(context, &(struct event){.type = EVENT_HOLD, .run = id, .held = true}, error);
}

json_t *lab_resume_run(struct lab_context *context, int64_t id, struct error *error)
{
    return steer_run(context, &(struct event){.type = EVENT_HOLD, .run = id, .held = false}, error);
}

static bool name_run(struct db *db, int64_t id, const json_t *changes, struct error *error)
{
    const char *label = json_get_text(changes, "label");
    const json_t *tags = json_object_get(changes, "tags");
    if (!naming_settle_label(&label, error))
        return false;
    if (json_is_array(tags) && !naming_are_tags(tags))
        return error_set(error, ERROR_INVALID, "\"tags\" must be " NAMING_TAGS_WANTED);
    if (json_object_get(changes, "label") != NULL && !db_set_run_label(db, id, label, error))
        return false;
    if (tags == NULL)
        return true;
    json_auto_t *distinct = naming_distinct_tags(tags);
    return db_set_run_tags(db, id, distinct, error);
}

json_t *lab_edit_run(struct lab_context *context, int64_t id, const json_t *changes,
                     struct error *error)
{
    static const struct member_spec members[] = {{"priority", MEMBER_INTEGER},
                                                 {"note", MEMBER_TEXT},
                                                 {"label", MEMBER_TEXT},
                                                 {"tags", MEMBER_LIST},
                                                 {0}};
    if (!json_check_members(changes, members, error))
        return NULL;
    if (!naming_check_note(changes, error))
        return NULL;
    if (json_object_get(changes, "note") != NULL &&
        !db_set_run_note(context->db, id, json_get_text(changes, "note"), error))
        return NULL;
    if (!name_run(context->db, id, changes, error))
        return NULL;
    if (json_object_get(changes, "priority") == NULL)
        return lab_get_run_summary(context, id, error);
    struct event event = {
        .type = EVENT_PRIORITY, .run = id, .priority = json_get_integer(changes, "priority")};
    return db_set_run_priority(context->db, id, event.priority, error)
               ? steer_run(context, &event, error)
               : NULL;
}

bool lab_delete_run(struct lab_context *context, int64_t id, struct error *error)
{
    json_auto_t *run = db_get_run(context->db, id, error);
    if (run == NULL)
        return false;
    if (!lab_check_not_frozen(context, id, error))
        return false;
    if (!lab_check_not_baseline(context, id, error))
        return false;
    if (json_get_text(run, "ended_at") == NULL)
        return error_set(error, ERROR_CONFLICT, "run %lld has not ended: cancel it first",
                         (long long)id);
    const struct scheduled_run *stopping = id_map_find(&context->lab->scheduler->runs, id);
    if (stopping != NULL && stopping->drive->bench->online)
        return error_set(
            error, ERROR_CONFLICT,
            "run %lld is cancelled, but its agent has yet to say that the job has stopped",
            (long long)id);
    if (stopping != NULL &&
        !effects_of_event(context, &(struct event){.type = EVENT_ABANDON, .run = id}, error))
        return false;
    return db_delete_run(context->db, id, error);
}
