/* Checks as they are stored and shown. */
#include <math.h>

#include "daemon/method/limits/checks.h"
#include "daemon/method/results/finding.h"

static void set_if_known(json_t *json, const char *key, double value)
{
    if (!isnan(value))
        json_set_number(json, key, value);
}

static void add_figure(json_t *json, const struct check *check)
{
    json_set_text(json, "unit", metric_base_unit(check->unit));
    json_set_number(json, "value", check->figure.mean);
    set_if_known(json, "min", check->least);
    set_if_known(json, "max", check->most);
    set_if_known(json, "low", check->figure.low);
    set_if_known(json, "high", check->figure.high);
    json_set_count(json, "n", check->figure.count);
}

static json_t *check_to_json(const struct check *check)
{
    json_t *json = json_object();
    json_set_text(json, "outcome", acceptance_names[check->outcome]);
    json_set_text(json, "title", check->title);
    json_set_text(json, "required", check->required);
    json_set_text(json, "found", check->found);
    json_set_text(json, "reason", check->reason);
    json_set_text(json, "value", check->word);
    if (check->result != NULL) {
        json_set_text(json, "test", check->result->test);
        json_set_integer(json, "result", check->result->id);
        json_object_set_new(json, "point", json_deep_copy(check->result->point->members));
    }
    if (check->name != NULL)
        json_set_text(json, limit_subject_keys[check->subject], check->name);
    if (check->name != NULL && check->subject != LIMIT_VERDICT)
        add_figure(json, check);
    return json;
}

json_t *checks_to_json(const struct checks *checks)
{
    json_t *list = json_array();
    for (size_t i = 0; i < checks->count; i++)
        json_array_append_new(list, check_to_json(&checks->items[i]));
    return list;
}

static const char *render_member(struct arena *arena, json_t *check, const char *key,
                                 enum unit_system units)
{
    const char *template = json_get_text(check, key);
    const char *text = template != NULL ? finding_render(arena, template, NULL, units) : NULL;
    json_set_text(check, key, text);
    return text;
}

static void add_decimal_form(struct arena *arena, json_t *check, const char *key,
                             const char *decimal_key)
{
    const char *template = json_get_text_or_empty(check, key);
    json_set_text(check, decimal_key, finding_render(arena, template, NULL, UNITS_DECIMAL));
}

void checks_put_in_words(json_t *stored, enum unit_system units)
{
    AUTO_ARENA struct arena arena = {0};
    size_t index;
    json_t *check;
    json_array_foreach (stored, index, check) {
        add_decimal_form(&arena, check, "required", "required_decimal");
        add_decimal_form(&arena, check, "found", "found_decimal");
        const char *required = render_member(&arena, check, "required", units);
        const char *found = render_member(&arena, check, "found", units);
        const char *reason = render_member(&arena, check, "reason", units);
        const char *message = arena_format(&arena, "%s: %s; required: %s.%s%s",
                                           json_get_text_or_empty(check, "title"), found, required,
                                           reason != NULL ? " " : "", reason != NULL ? reason : "");
        json_set_text(check, "message", message);
    }
}
