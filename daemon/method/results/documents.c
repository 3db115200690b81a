/* Outcomes and results as JSON, for the store's columns and for the API. */
#include "daemon/method/results/documents.h"

#include <math.h>

#include "daemon/method/results/result.h"
#include "daemon/stats/summary.h"
#include "proto/clock.h"
#include "proto/text.h"

const char *const result_state_names[] = {
    [RESULT_PENDING] = "pending", [RESULT_RUNNING] = "running", [RESULT_DONE] = "done",
    [RESULT_SKIPPED] = "skipped", [RESULT_FAILED] = "failed",   NULL};

/* Counts stay integers. */
static json_t *value_to_json(double value)
{
    bool whole = fabs(value) < 0x1p62 && value == floor(value);
    return whole ? json_integer((json_int_t)value) : json_number(value);
}

static json_t *find_item(const json_t *details, const struct detail_place *place)
{
    size_t index;
    json_t *item;
    json_array_foreach (json_object_get(details, place->list), index, item)
        if (text_equal(json_get_text(item, place->tag), place->word))
            return item;
    return NULL;
}

static double get_detail(const json_t *details, const struct metric_spec *metric)
{
    if (metric->place.list == NULL)
        return json_get_number(details, metric->name);
    return json_get_number(find_item(details, &metric->place), metric->place.key);
}

static json_t *phase_to_json(const struct step_phase *phase)
{
    json_t *json = json_object();
    json_set_text(json, "name", phase->name);
    json_set_text(json, "title", phase->title);
    json_set_text(json, "step", phase->step);
    json_set_integer(json, "from_ms", phase->from_ms);
    json_set_integer(json, "to_ms", phase->to_ms);
    json_set_integer(json, "from_bytes", phase->from_bytes);
    json_set_integer(json, "to_bytes", phase->to_bytes);
    json_set_number(json, "bytes_per_s", phase->bytes_per_s);
    json_set_number(json, "iops", phase->iops);
    return json;
}

static struct step_phase phase_from_json(const json_t *json)
{
    return (struct step_phase){
        .name = json_get_text_or_empty(json, "name"),
        .title = json_get_text_or_empty(json, "title"),
        .step = json_get_text_or_empty(json, "step"),
        .from_ms = json_get_integer(json, "from_ms"),
        .to_ms = json_get_integer(json, "to_ms"),
        .from_bytes = json_get_integer(json, "from_bytes"),
        .to_bytes = json_get_integer(json, "to_bytes"),
        .bytes_per_s = json_get_number(json, "bytes_per_s"),
        .iops = json_get_number(json, "iops"),
    };
}

static json_t *moment_to_json(const struct moment *moment)
{
    json_t *json = json_object();
    json_set_text(json, "name", moment->name);
    json_set_text(json, "title", moment->title);
    json_set_text(json, "step", moment->step);
    json_set_integer(json, "t_ms", moment->t_ms);
    json_set_integer(json, "bytes", moment->bytes);
    return json;
}

static struct moment moment_from_json(const json_t *json)
{
    return (struct moment){
        .name = json_get_text_or_empty(json, "name"),
        .title = json_get_text_or_empty(json, "title"),
        .step = json_get_text_or_empty(json, "step"),
        .t_ms = json_get_integer(json, "t_ms"),
        .bytes = json_get_integer(json, "bytes"),
    };
}

void outcome_take_findings(struct outcome *outcome, json_t *findings)
{
    size_t index;
    const json_t *item;
    json_array_foreach (json_object_get(findings, "phases"), index, item)
        *ARENA_APPEND(outcome->arena, outcome->phases, outcome->phase_count) =
            phase_from_json(item);
    json_array_foreach (json_object_get(findings, "events"), index, item)
        *ARENA_APPEND(outcome->arena, outcome->moments, outcome->moment_count) =
            moment_from_json(item);
    outcome->details = json_object_get(findings, "details");
    const json_t *reasons = json_object_get(findings, "reasons");
    for (size_t i = 0; i < outcome->value_count; i++) {
        struct metric_value *value = &outcome->values[i];
        value->reason = json_get_text(reasons, value->metric->name);
        if (value->metric->detail)
            value->value = get_detail(outcome->details, value->metric);
    }
}

static void add_values(json_t *json, const struct outcome *outcome)
{
    json_t *metrics = json_object();
    json_t *verdicts = json_object();
    json_t *details = outcome->details != NULL ? json_deep_copy(outcome->details) : json_object();
    for (size_t i = 0; i < outcome->value_count; i++) {
        const struct metric_value *value = &outcome->values[i];
        if (isnan(value->value))
            continue;
        if (value->metric->place.list == NULL)
            json_object_set_new(value->metric->detail ? details : metrics, value->metric->name,
                                value_to_json(value->value));
    }
    for (size_t i = 0; i < outcome->verdict_count; i++)
        if (outcome->verdicts[i].word != NULL)
            json_set_text(verdicts, outcome->verdicts[i].verdict->name,
                          outcome->verdicts[i].word->name);
    json_object_set_new(json, "metrics", metrics);
    json_object_set_new(json, "verdicts", verdicts);
    json_object_set_new(json, "details", details);
}

/* What the store and the API have alike. */
static void add_outcome(json_t *json, const struct outcome *outcome)
{
    json_t *phases = json_array();
    json_t *moments = json_array();
    for (size_t i = 0; i < outcome->phase_count; i++)
        json_array_append_new(phases, phase_to_json(&outcome->phases[i]));
    for (size_t i = 0; i < outcome->moment_count; i++)
        json_array_append_new(moments, moment_to_json(&outcome->moments[i]));
    json_object_set_new(json, "flags", remarks_to_json(&outcome->flags));
    add_values(json, outcome);
    json_object_set_new(json, "phases", phases);
    json_object_set_new(json, "events", moments);
}

json_t *outcome_to_json(const struct outcome *outcome)
{
    json_t *json = json_object();
    json_t *reasons = json_object();
    for (size_t i = 0; i < outcome->value_count; i++)
        if (outcome->values[i].reason != NULL)
            json_set_text(reasons, outcome->values[i].metric->name, outcome->values[i].reason);
    add_outcome(json, outcome);
    json_object_set_new(json, "reasons", reasons);
    json_set_integer(json, "version", outcome->version);
    json_set_text(json, "sentence", outcome->finding);
    if (outcome->failure != NULL)
        json_set_text(json, "failed", outcome->failure);
    return json;
}

static json_t *corrections_to_json(const struct result *result)
{
    json_t *json = json_object();
    for (size_t i = 0; i < result->correction_count; i++) {
        const struct correction *correction = &result->corrections[i];
        json_t *entry = json_object();
        json_set_text(entry, "note", correction->note);
        if (correction->word != NULL) {
            const struct verdict_word *computed = correction->computed_word;
            json_set_text(entry, "value", correction->word->name);
            json_set_text(entry, "computed", computed != NULL ? computed->name : NULL);
        } else {
            json_object_set_new(entry, "value", value_to_json(correction->value));
            json_object_set_new(entry, "computed", value_to_json(correction->computed));
        }
        json_object_set_new(json, correction->name, entry);
    }
    return json;
}

static json_t *reasons_to_json(const struct result *result)
{
    json_t *json = json_object();
    for (size_t i = 0; result->state == RESULT_DONE && i < result->outcome.value_count; i++) {
        const struct metric_value *value = &result->outcome.values[i];
        bool unremarkable =
            value->metric->occasional && isnan(value->value) && value->reason == NULL;
        const char *reason = metric_value_reason(value);
        if (reason != NULL && !value->metric->detail && !unremarkable)
            json_set_text(json, value->metric->name, reason);
    }
    return json;
}

static struct summary sum_up_repeats(const struct result *first, const struct metric_spec *metric)
{
    AUTO_FREE double *values = NULL;
    size_t count = 0;
    for (const struct result *result = first; result != NULL; result = result->next_repeat) {
        double value = outcome_value(&result->outcome, metric);
        if (result_counts(result) && !isnan(value))
            *ARRAY_APPEND(values, count) = value;
    }
    return summary_of(values, count);
}

static json_t *repeats_to_json(const struct result *first)
{
    json_t *json = json_object();
    for (size_t i = 0; i < first->outcome.value_count; i++) {
        const struct metric_spec *metric = first->outcome.values[i].metric;
        struct summary summary = sum_up_repeats(first, metric);
        if (summary.count > 1)
            json_object_set_new(json, metric->name,
                                json_pack("{s:I, s:f, s:f, s:f}", "n", (json_int_t)summary.count,
                                          "value", summary.mean, "low", summary.low, "high",
                                          summary.high));
    }
    return json;
}

json_t *result_to_json(const struct result *result)
{
    const struct outcome *outcome = &result->outcome;
    AUTO_ARENA struct arena arena = {0};
    json_t *json = json_object();
    json_set_integer(json, "id", result->id);
    json_set_integer(json, "run", result->run);
    json_set_text(json, "test", result->test);
    json_set_text(json, "kind", result->kind_name);
    json_set_text(json, "title", result->title);
    json_object_set_new(json, "point", json_deep_copy(result->point->members));
    json_set_flag(json, "headline", result->headline);
    json_object_set_new(json, "definition", json_deep_copy(result->definition->members));
    json_object_set_new(json, "deviations", remarks_to_json(&result->deviations));
    json_set_text(json, "state", result_state_names[result->state]);
    json_set_text(json, "reason", result->reason);
    json_set_integer(json, "attempt", result->attempt);
    json_set_integer(json, "repeat", result->repeat);
    if (result->repeat == 1 && result->next_repeat != NULL)
        json_object_set_new(json, "over_repeats", repeats_to_json(result));
    json_set_number(json, "pause_s",
                    outcome->pause_ns < 0 ? NAN : (double)outcome->pause_ns / NS_PER_S);
    add_outcome(json, outcome);
    json_object_set_new(json, "reasons", reasons_to_json(result));
    json_object_set_new(json, "corrections", corrections_to_json(result));
    json_set_flag(json, "excluded", result->excluded);
    json_set_text(json, "note", result->note);
    json_set_text(json, "sentence", result_finding(result, UNITS_BINARY, &arena));
    json_set_text(json, "sentence_decimal", result_finding(result, UNITS_DECIMAL, &arena));
    json_object_set_new(json, "analysis_version",
                        outcome->version != 0 ? json_integer(outcome->version) : json_null());
    return json;
}
