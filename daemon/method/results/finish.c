/* What happens to a run's results between the store and every reader. It is done as they are read,
 * so that it follows corrections and exclusions. */
#include <math.h>

#include "daemon/method/kind.h"
#include "daemon/method/load_metrics.h"
#include "proto/text.h"
#include "proto/units.h"

static void apply_correction(struct outcome *outcome, struct correction *correction)
{
    if (correction->word != NULL) {
        struct verdict_value *verdict = outcome_find_verdict(outcome, correction->name);
        correction->computed_word = verdict->word;
        verdict->word = correction->word;
        return;
    }
    struct metric_value *value = outcome_find(outcome, correction->name);
    correction->computed = value->value;
    /* The first release took any number, also one that no ratio survives. */
    value->value = units_nearest_figure(correction->value);
    value->reason = NULL;
}

static struct correction *find_correction(const struct result *result, const char *name)
{
    for (size_t i = 0; i < result->correction_count; i++)
        if (text_equal(result->corrections[i].name, name))
            return &result->corrections[i];
    return NULL;
}

const struct correction *result_correction(const struct result *result, const char *name)
{
    return find_correction(result, name);
}

bool result_counts(const struct result *result)
{
    return result->state == RESULT_DONE && !result->excluded &&
           remarks_find(&result->outcome.flags, "wrong-data") == NULL;
}

void result_derive(struct result *result, const struct metric_spec *metric, double value)
{
    if (find_correction(result, metric->name) != NULL || !isfinite(value))
        return;
    outcome_metric(&result->outcome, metric, value);
    outcome_explain(&result->outcome, metric, NULL);
}

void result_derive_in_proportion(struct result *result, const struct metric_spec *metric,
                                 const struct metric_spec *source)
{
    const struct correction *correction = find_correction(result, source->name);
    if (correction == NULL)
        return;
    double factor = correction->value / correction->computed;
    result_derive(result, metric, outcome_value(&result->outcome, metric) * factor);
}

/* The first that the run has, in the burst's own repeat or else the last one before it. */
static struct counterpart find_counterpart(const struct run_results *results,
                                           const struct result *burst, enum counterpart_role role)
{
    struct counterpart found = {0};
    for (size_t i = 0; i < results->count; i++) {
        const struct result *other = &results->items[i];
        if (other->repeat > burst->repeat ||
            (found.result != NULL && found.result->repeat == other->repeat))
            continue;
        const struct kind *kind = other->outcome.kind;
        if (kind->offer == NULL || other->state != RESULT_DONE || other->excluded)
            continue;
        if (other->point->occupied_percent != burst->point->occupied_percent)
            continue;
        struct counterpart offered = kind->offer(other, &burst->point->access, role);
        if (offered.bytes_per_s > 0)
            found = offered;
    }
    return found;
}

static void relate_burst(struct result *burst, const struct run_results *results,
                         enum counterpart_role role)
{
    const struct metric_spec *metric = counterpart_ratios[role];
    struct counterpart counterpart = find_counterpart(results, burst, role);
    double ratio = outcome_value(&burst->outcome, &metric_bytes_per_s) / counterpart.bytes_per_s;
    if (counterpart.result == NULL || !isfinite(ratio))
        return;
    burst->counterparts[role] = counterpart;
    struct correction *correction = find_correction(burst, metric->name);
    if (correction != NULL)
        correction->computed = ratio;
    result_derive(burst, metric, ratio);
}

static void relate_to_rating(struct result *result, uint64_t rated_bytes)
{
    const struct kind *kind = result->outcome.kind;
    for (size_t i = 0; i < kind_count_metrics(kind); i++) {
        const struct metric_spec *metric = kind->metrics[i];
        if (metric->share_of_rating == NULL)
            continue;
        double bytes = outcome_value(&result->outcome, metric->share_of_rating);
        result_derive(result, metric, 100 * bytes / (double)rated_bytes);
    }
}

static bool repeats_point(const struct result *later, const struct result *earlier)
{
    return earlier->repeat == later->repeat - 1 && earlier->point == later->point &&
           earlier->definition == later->definition && earlier->next_repeat == NULL &&
           text_equal(earlier->test, later->test);
}

static void link_repeats(struct run_results *results)
{
    for (size_t i = 0; i < results->count; i++) {
        const struct result *later = &results->items[i];
        for (size_t before = i; later->repeat > 1 && before > 0; before--) {
            if (repeats_point(later, &results->items[before - 1])) {
                results->items[before - 1].next_repeat = later;
                break;
            }
        }
    }
}

void results_finish(struct run_results *results)
{
    struct result *end = results->items + results->count;
    bool corrected = false;
    link_repeats(results);
    for (struct result *result = results->items; result < end; result++) {
        for (size_t i = 0; i < result->correction_count; i++)
            apply_correction(&result->outcome, &result->corrections[i]);
        corrected |= result->correction_count > 0;
    }
    for (struct result *result = results->items; corrected && result < end; result++)
        if (result->state == RESULT_DONE && result->outcome.kind->derive != NULL)
            result->outcome.kind->derive(result, results);
    for (struct result *result = results->items; results->rated_bytes > 0 && result < end; result++)
        relate_to_rating(result, results->rated_bytes);
    for (struct result *result = results->items; result < end; result++)
        if (result->state == RESULT_DONE && result->outcome.kind->relate != NULL)
            result->outcome.kind->relate(result, results);
    for (struct result *result = results->items; result < end; result++) {
        if (result->state != RESULT_DONE || !result->outcome.kind->layout.bursts)
            continue;
        relate_burst(result, results, COUNTERPART_SUSTAINED);
        relate_burst(result, results, COUNTERPART_EVICTED);
    }
}

/* Some flags only tell how a test was run or what the drive could not do, and throttling is no
 * doubt where it is the subject. */
bool result_flag_casts_doubt(const struct result *result, const char *code)
{
    static const char *const harmless[] = {"shared-preparation", "trace-aligned", "trace-fitted",
                                           "trace-split",        "rate-not-held", NULL};
    if (text_equal(code, "throttled"))
        return outcome_find_verdict(&result->outcome, "throttling") == NULL;
    return text_find_word(harmless, code) < 0;
}
