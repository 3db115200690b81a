/* Limits to and from the form that a run keeps. */
#include "daemon/method/limits/limits.h"

const char *const limit_subject_keys[] = {"metric", "verdict", "health", NULL};
const char *const limit_side_keys[] = {"min", "max", "max_rise", NULL};

bool limits_need_baseline(const struct limits *limits)
{
    for (size_t i = 0; i < limits->count; i++)
        for (enum limit_side side = 0; side < LIMIT_SIDES; side++)
            if (limits->items[i].bounds[side].base == BOUND_OF_BASELINE)
                return true;
    return false;
}

static json_t *limit_to_json(const struct limit *limit)
{
    json_t *json = json_object();
    if (limit->test != NULL)
        json_set_text(json, "test", limit->test);
    if (limit->at != NULL)
        json_object_set_new(json, "at", json_deep_copy(limit->at));
    json_set_text(json, limit_subject_keys[limit->subject], limit->name);
    if (limit->allow != NULL)
        json_object_set_new(json, "allow", json_deep_copy(limit->allow));
    for (enum limit_side side = 0; side < LIMIT_SIDES; side++) {
        struct bound bound = limit->bounds[side];
        if (bound.base == BOUND_ABSOLUTE)
            json_set_number(json, limit_side_keys[side], bound.amount);
        else if (bound.base != BOUND_NONE)
            json_set_text(json, limit_side_keys[side], bound_format_share(bound).text);
    }
    return json;
}

json_t *limits_to_json(const struct limits *limits)
{
    json_t *list = json_array();
    for (size_t i = 0; i < limits->count; i++)
        json_array_append_new(list, limit_to_json(&limits->items[i]));
    return list;
}

static struct bound bound_from_json(const json_t *json)
{
    struct bound bound = {BOUND_NONE};
    struct error unused;
    if (json_is_number(json))
        bound = (struct bound){BOUND_ABSOLUTE, json_number_value(json)};
    else if (json_is_string(json))
        bound_parse(json_string_value(json), METRIC_COUNT, &bound, &unused);
    return bound;
}

static struct limit limit_from_json(const json_t *json)
{
    struct limit limit = {.test = json_get_text(json, "test"),
                          .at = json_object_get(json, "at"),
                          .allow = json_object_get(json, "allow")};
    for (enum limit_subject subject = 0; subject < LIMIT_SUBJECTS; subject++) {
        if (json_get_text(json, limit_subject_keys[subject]) == NULL)
            continue;
        limit.subject = subject;
        limit.name = json_get_text(json, limit_subject_keys[subject]);
    }
    for (enum limit_side side = 0; side < LIMIT_SIDES; side++)
        limit.bounds[side] = bound_from_json(json_object_get(json, limit_side_keys[side]));
    return limit;
}

struct limits limits_from_json(struct arena *arena, const json_t *list)
{
    struct limits limits = {0};
    for (size_t i = 0; i < json_array_size(list); i++)
        *ARENA_APPEND(arena, limits.items, limits.count) = limit_from_json(json_array_get(list, i));
    return limits;
}
