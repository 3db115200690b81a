/* A finished result's finding, in words. */
#include <math.h>

#include "daemon/method/kind.h"
#include "daemon/method/load_metrics.h"

const char *const counterpart_role_words[] = {
    [COUNTERPART_SUSTAINED] = "sustained", [COUNTERPART_EVICTED] = "evicted"};

/* A template follows a figure that it shows. It cannot follow another verdict, or a figure that
 * came or went, because the analysis would then have told another story. */
static bool outdates_finding(const struct outcome *outcome, const struct correction *correction)
{
    if (correction->word != NULL)
        return correction->word != correction->computed_word;
    if (correction->value == correction->computed)
        return false;
    if (!finding_is_template(outcome->finding))
        return true;
    const struct metric_spec *metric = outcome_find(outcome, correction->name)->metric;
    bool shown = finding_shows(outcome->finding, metric);
    bool came_or_went = !(correction->computed > 0) || correction->value == 0;
    if (came_or_went)
        return shown || !metric->occasional;
    return metric->main && !shown && outcome->verdict_count > 0;
}

static bool is_finding_outdated(const struct result *result)
{
    for (size_t i = 0; i < result->correction_count; i++)
        if (outdates_finding(&result->outcome, &result->corrections[i]))
            return true;
    return false;
}

static void list_figures(const struct result *result, struct buffer *template)
{
    const struct outcome *outcome = &result->outcome;
    for (size_t i = 0; i < outcome->verdict_count; i++) {
        const struct verdict_value *verdict = &outcome->verdicts[i];
        if (verdict->word != NULL)
            buffer_format(template, "%s%s: %s.", template->size > 0 ? " " : "",
                          verdict->verdict->title, verdict->word->title);
    }
    for (size_t i = 0; i < outcome->value_count; i++) {
        const struct metric_spec *metric = outcome->values[i].metric;
        bool wanted = metric->main || result_correction(result, metric->name) != NULL;
        if (wanted && !isnan(outcome->values[i].value))
            buffer_format(template, "%s%s: %s.", template->size > 0 ? " " : "", metric->title,
                          say_metric(metric).text);
    }
}

static void add_counterpart(const struct result *result, enum counterpart_role role,
                            struct buffer *template)
{
    const struct counterpart *counterpart = &result->counterparts[role];
    if (counterpart->result == NULL)
        return;
    buffer_format(template, "%sThat is %s times the %s %s of the test %s.",
                  template->size > 0 ? " " : "", say_metric(counterpart_ratios[role]).text,
                  counterpart_role_words[role], say_speed(counterpart->bytes_per_s).text,
                  counterpart->result->test);
}

const char *result_finding(const struct result *result, enum unit_system units, struct arena *arena)
{
    const struct outcome *outcome = &result->outcome;
    if (outcome->finding == NULL)
        return NULL;
    AUTO_BUFFER struct buffer template = {0};
    if (is_finding_outdated(result)) {
        list_figures(result, &template);
    } else {
        buffer_add_text(&template, outcome->finding);
        add_counterpart(result, COUNTERPART_SUSTAINED, &template);
        add_counterpart(result, COUNTERPART_EVICTED, &template);
    }
    if (result->sequel != NULL)
        buffer_format(&template, " %s", result->sequel);
    return finding_render(arena, buffer_text(&template), outcome,
                          outcome->kind->layout.decimal ? UNITS_DECIMAL : units);
}
