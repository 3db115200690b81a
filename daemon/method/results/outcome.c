#include "daemon/method/results/outcome.h"

#include <assert.h>
#include <math.h>
#include <string.h>

#include "daemon/method/kind.h"

struct outcome outcome_new(struct arena *arena, const struct kind *kind)
{
    struct outcome outcome = {.arena = arena, .kind = kind, .pause_ns = -1};
    outcome.value_count = kind_count_metrics(kind);
    outcome.values = arena_new(arena, outcome.value_count, sizeof *outcome.values);
    for (size_t i = 0; i < outcome.value_count; i++)
        outcome.values[i] = (struct metric_value){kind->metrics[i], NAN};
    outcome.verdict_count = kind_count_verdicts(kind);
    outcome.verdicts = arena_new(arena, outcome.verdict_count, sizeof *outcome.verdicts);
    for (size_t i = 0; i < outcome.verdict_count; i++)
        outcome.verdicts[i].verdict = kind->verdicts[i];
    return outcome;
}

static bool is_named(const struct metric_spec *metric, const char *name)
{
    return metric->name[0] == name[0] && strcmp(metric->name, name) == 0;
}

struct metric_value *outcome_find(const struct outcome *outcome, const char *name)
{
    for (size_t i = 0; i < outcome->value_count; i++)
        if (is_named(outcome->values[i].metric, name))
            return &outcome->values[i];
    return NULL;
}

struct verdict_value *outcome_find_verdict(const struct outcome *outcome, const char *name)
{
    for (size_t i = 0; i < outcome->verdict_count; i++)
        if (strcmp(outcome->verdicts[i].verdict->name, name) == 0)
            return &outcome->verdicts[i];
    return NULL;
}

double outcome_value(const struct outcome *outcome, const struct metric_spec *metric)
{
    const struct metric_value *found = outcome_find(outcome, metric->name);
    return found != NULL ? found->value : NAN;
}

const struct verdict_word *outcome_word(const struct outcome *outcome,
                                        const struct verdict_spec *verdict)
{
    const struct verdict_value *found = outcome_find_verdict(outcome, verdict->name);
    return found != NULL ? found->word : NULL;
}

const char *metric_value_reason(const struct metric_value *value)
{
    if (value->reason != NULL)
        return value->reason;
    if (isnan(value->value))
        return value->metric->absent;
    return value->value == 0 ? value->metric->zero : NULL;
}

static struct metric_value *find_declared(struct outcome *outcome, const struct metric_spec *metric)
{
    struct metric_value *found = outcome_find(outcome, metric->name);
    assert(found != NULL);
    return found;
}

void outcome_metric(struct outcome *outcome, const struct metric_spec *metric, double value)
{
    find_declared(outcome, metric)->value = isfinite(value) ? value : NAN;
}

void outcome_explain(struct outcome *outcome, const struct metric_spec *metric, const char *reason)
{
    find_declared(outcome, metric)->reason = reason;
}

void outcome_verdict(struct outcome *outcome, const struct verdict_spec *verdict,
                     const struct verdict_word *word)
{
    struct verdict_value *found = outcome_find_verdict(outcome, verdict->name);
    assert(found != NULL);
    found->word = word;
}

void outcome_detail(struct outcome *outcome, const char *name, json_t *value)
{
    if (outcome->details == NULL)
        outcome->details = arena_keep(outcome->arena, json_object());
    json_object_set_new(outcome->details, name, value);
}

void outcome_say(struct outcome *outcome, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *more = arena_vformat(outcome->arena, format, arguments);
    va_end(arguments);
    outcome->finding = outcome->finding == NULL
                           ? more
                           : arena_format(outcome->arena, "%s%s", outcome->finding, more);
}
