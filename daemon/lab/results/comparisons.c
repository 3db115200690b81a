#include "daemon/lab/results/comparisons.h"

#include "daemon/lab/results/loader.h"
#include "daemon/method/results/merging.h"
#include "db/comparisons.h"
#include "db/stored_results.h"
#include "proto/text.h"

bool lab_check_choice(const json_t *choice, struct error *error)
{
    const json_t *ids = json_object_get(choice, "runs");
    const json_t *reference = json_object_get(choice, "reference");
    if (json_array_size(ids) == 0 || json_array_size(ids) > COMPARISON_MAX_MEMBERS)
        return error_set(error, ERROR_INVALID,
                         "runs: a comparison has 1 to %d runs, or %d in groups, not %zu",
                         COMPARISON_MAX_RUNS, COMPARISON_MAX_MEMBERS, json_array_size(ids));
    json_auto_t *seen = json_object();
    bool has_reference = !json_is_integer(reference);
    size_t index;
    const json_t *id;
    json_array_foreach (ids, index, id) {
        if (!json_is_integer(id))
            return error_set(error, ERROR_INVALID, "runs: each must be a run's id");
        json_int_t number = json_integer_value(id);
        json_object_setn_new_nocheck(seen, (const char *)&number, sizeof number, json_true());
        if (json_object_size(seen) == index)
            return error_set(error, ERROR_INVALID, "runs: %lld is given twice", number);
        has_reference = has_reference || json_equal(id, reference);
    }
    if (has_reference)
        return true;
    return error_set(error, ERROR_INVALID, "reference: %lld is not among the runs",
                     json_integer_value(reference));
}

json_t *lab_load_chosen_runs(struct lab_context *context, int64_t frozen, const json_t *choice,
                             struct error *error)
{
    if (!lab_check_choice(choice, error))
        return NULL;
    json_auto_t *runs = json_array();
    size_t index;
    const json_t *id;
    json_array_foreach (json_object_get(choice, "runs"), index, id) {
        json_t *run = db_get_compared_run(context->db, frozen, json_integer_value(id), error);
        if (run == NULL)
            return NULL;
        json_array_append_new(runs, run);
    }
    return TAKE(runs);
}

static bool doubt_if_merged(struct db *db, struct comparison *comparison,
                            const struct member *member, struct run_results *results,
                            struct error *error)
{
    bool may_have_merged = false;
    if (!db_find_run_may_have_merged(db, member->id, &may_have_merged, error))
        return false;
    if (may_have_merged)
        merging_cast_doubt(&comparison->arena, results);
    return true;
}

/* Each run is read into an arena of its own, so that a large group is never in memory at once. */
static bool add_member(struct db *db, int64_t frozen, struct result_reader *reader,
                       struct comparison *comparison, const struct member *member,
                       struct error *error)
{
    struct run_results results;
    reader->arena = comparison_add_arena(comparison);
    if (!lab_load_results(db, frozen, member->id, reader, &results, error))
        return false;
    if (!doubt_if_merged(db, comparison, member, &results, error))
        return false;
    if (!comparison_add_results(comparison, member, &results))
        arena_free(reader->arena);
    return true;
}

struct comparison *lab_compare(struct lab_context *context, const json_t *choice,
                               struct error *error)
{
    bool is_frozen = text_equal(json_get_text(choice, "mode"), "frozen");
    int64_t frozen = is_frozen ? json_get_integer(choice, "id") : 0;
    json_auto_t *runs = lab_load_chosen_runs(context, frozen, choice, error);
    if (runs == NULL)
        return NULL;
    enum grouping grouping =
        (enum grouping)text_find_word(grouping_names, json_get_text(choice, "group"));
    AUTO_COMPARISON struct comparison *comparison =
        comparison_new(runs, json_get_integer(choice, "reference"), grouping, error);
    if (comparison == NULL)
        return NULL;
    AUTO_RESULT_READER struct result_reader reader = {.shared = &comparison->arena};
    for (size_t i = 0; i < comparison->member_count; i++)
        if (!add_member(context->db, frozen, &reader, comparison, &comparison->members[i], error))
            return NULL;
    comparison_rank(comparison);
    return TAKE(comparison);
}

json_t *lab_select_runs(struct lab_context *context, const struct selection *selection,
                        enum grouping grouping, bool all, struct error *error)
{
    json_auto_t *rows =
        db_list_newest_runs(context->db, selection, grouping == GROUP_BY_FIRMWARE, all, error);
    if (rows == NULL)
        return NULL;
    json_t *ids = json_array();
    for (size_t i = 0; i < json_array_size(rows); i++)
        json_array_append(ids, json_object_get(json_array_get(rows, i), "id"));
    return ids;
}

struct comparison *lab_compare_result(struct lab_context *context, int64_t id, struct error *error)
{
    int64_t run;
    if (!db_find_result_run(context->db, id, &run, error))
        return NULL;
    json_auto_t *choice = json_pack("{s:[I]}", "runs", (json_int_t)run);
    json_auto_t *runs = lab_load_chosen_runs(context, 0, choice, error);
    if (runs == NULL)
        return NULL;
    /* That the rest of its run is unfinished says nothing about this result. */
    json_set_text(json_array_get(runs, 0), "state", "done");
    AUTO_COMPARISON struct comparison *comparison = comparison_new(runs, 0, GROUP_BY_RUN, error);
    if (comparison == NULL)
        return NULL;
    AUTO_RESULT_READER struct result_reader reader = {&comparison->arena};
    const struct result *result = lab_load_result(context->db, id, &reader, error);
    if (result == NULL)
        return NULL;
    struct result *alone = arena_new(&comparison->arena, 1, sizeof *alone);
    *alone = *result;
    alone->repeat = 1;
    alone->next_repeat = NULL;
    struct run_results results = {alone, 1};
    if (!doubt_if_merged(context->db, comparison, comparison->members, &results, error))
        return NULL;
    comparison_add_results(comparison, comparison->members, &results);
    comparison_rank(comparison);
    return TAKE(comparison);
}
