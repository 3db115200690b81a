#include "daemon/method/results/cache_sizing.h"

#include <math.h>

#include "daemon/method/results/finding.h"
#include "daemon/method/series/cache.h"
#include "daemon/method/thresholds.h"

static double cache_bytes(const struct result *result)
{
    return outcome_value(&result->outcome, &metric_slc_bytes);
}

/* The ends of the levels at which a run has one test. All levels are judged by these two, which
 * tell most, so the run's findings cannot contradict each other. */
struct levels {
    const struct result *emptiest, *fullest;
};

static bool is_same_test(const struct result *other, const struct result *result)
{
    if (other->state != RESULT_DONE || other->excluded)
        return false;
    return other->outcome.kind == result->outcome.kind &&
           points_match_but_occupancy(other->definition, result->definition);
}

static struct levels find_levels(const struct result *result, const struct run_results *results)
{
    struct levels levels = {result, result};
    for (size_t i = 0; i < results->count; i++) {
        const struct result *other = &results->items[i];
        if (!is_same_test(other, result))
            continue;
        if (other->point->occupied_percent < levels.emptiest->point->occupied_percent)
            levels.emptiest = other;
        bool both_show = cache_bytes(other) > 0 && cache_bytes(result) > 0;
        if (both_show && other->point->occupied_percent > levels.fullest->point->occupied_percent)
            levels.fullest = other;
    }
    return levels;
}

static const char *word_level(struct arena *arena, const struct result *result)
{
    int percent = (int)result->point->occupied_percent;
    const char *state = percent > 0 ? arena_format(arena, "%d%% full", percent) : "empty";
    return arena_format(arena, "%s with the drive %s", say_size(cache_bytes(result)).text, state);
}

static void conclude(struct result *result, struct levels levels, const char *word,
                     const char *conclusion)
{
    struct arena *arena = result->outcome.arena;
    const char *sizes = word_level(arena, levels.emptiest);
    if (levels.fullest != result)
        sizes = arena_format(arena, "%s and %s", sizes, word_level(arena, levels.fullest));
    outcome_detail(&result->outcome, "cache_sizing", json_string(word));
    result->sequel = arena_format(arena, "The cache was %s, so %s.", sizes, conclusion);
}

void cache_sizing_relate(struct result *result, const struct run_results *results)
{
    if (result->point->occupied_percent == 0 || isnan(cache_bytes(result)))
        return;
    struct levels levels = find_levels(result, results);
    if (levels.emptiest == result && levels.fullest == result && cache_bytes(result) > 0)
        result->sequel = "Only the same test on an emptier drive can tell whether the cache is "
                         "static or dynamic.";
    if (levels.emptiest == result || !(cache_bytes(levels.emptiest) > 0))
        return;
    double kept = cache_bytes(levels.fullest) / cache_bytes(levels.emptiest);
    double free_kept =
        point_free_share(levels.fullest->point) / point_free_share(levels.emptiest->point);

    if (free_kept > 1 - SIZING_LEAST_FILL)
        conclude(result, levels, "undecided",
                 "these levels are too close to tell a static cache from a dynamic one");
    else if (kept == 0)
        conclude(result, levels, "undecided",
                 "it has either shrunk away or was not freed in the pause");
    else if (kept >= SIZING_STATIC)
        conclude(result, levels, "static", "it is static");
    else if (kept <= SIZING_DYNAMIC * free_kept)
        conclude(result, levels, "dynamic", "it is dynamic: it shrinks with the free space");
    else
        conclude(result, levels, "partly-dynamic", "it is partly static and partly dynamic");
}
