#include "daemon/method/results/cache_sizing.h"

#include <math.h>

#include "daemon/method/results/finding.h"
#include "daemon/method/series/cache.h"
#include "daemon/method/thresholds.h"

static double cache_bytes(const struct result *result)
{
    return outcome_value(&result->outcome, &metric_slc_bytes);
}

/* The same test on the emptiest drive, if that is emptier; else NULL. */
static const struct result *find_emptiest(const struct result *result,
                                          const struct run_results *results)
{
    const struct result *found = result;
    for (size_t i = 0; i < results->count; i++) {
        const struct result *other = &results->items[i];
        if (other->state != RESULT_DONE || other->excluded)
            continue;
        if (other->point->occupied_percent >= found->point->occupied_percent)
            continue;
        if (other->outcome.kind == result->outcome.kind &&
            points_match_but_occupancy(other->definition, result->definition))
            found = other;
    }
    return found != result ? found : NULL;
}

static void conclude(struct result *result, const struct result *emptier, const char *word,
                     const char *conclusion)
{
    struct arena *arena = result->outcome.arena;
    int percent = (int)emptier->point->occupied_percent;
    const char *state = percent > 0 ? arena_format(arena, "%d%% full", percent) : "empty";
    outcome_detail(&result->outcome, "cache_sizing", json_string(word));
    result->sequel = arena_format(arena, "The cache was %s with the drive %s, so %s.",
                                  say_size(cache_bytes(emptier)).text, state, conclusion);
}

void cache_sizing_relate(struct result *result, const struct run_results *results)
{
    if (result->point->occupied_percent == 0 || isnan(cache_bytes(result)))
        return;
    const struct result *emptier = find_emptiest(result, results);
    if (emptier == NULL && cache_bytes(result) > 0)
        result->sequel = "Only the same test on an emptier drive can tell whether the cache is "
                         "static or dynamic.";
    if (emptier == NULL || !(cache_bytes(emptier) > 0))
        return;
    double kept = cache_bytes(result) / cache_bytes(emptier);
    double free_kept = point_free_share(result->point) / point_free_share(emptier->point);

    if (free_kept > 1 - SIZING_LEAST_FILL)
        conclude(result, emptier, "undecided",
                 "these levels are too close to tell a static cache from a dynamic one");
    else if (kept == 0)
        conclude(result, emptier, "undecided",
                 "it has either shrunk away or was not freed in the pause");
    else if (kept >= SIZING_STATIC)
        conclude(result, emptier, "static", "it is static");
    else if (kept <= SIZING_DYNAMIC * free_kept)
        conclude(result, emptier, "dynamic", "it is dynamic: it shrinks with the free space");
    else
        conclude(result, emptier, "partly-dynamic", "it is partly static and partly dynamic");
}
