#include "daemon/method/results/merging.h"

#include "daemon/method/kind.h"

/* A thread's requests can be joined only while it has several pending. */
static bool had_adjacent_requests(const struct result *result)
{
    const struct point *load = result->point->has_access ? result->point : result->definition;
    bool is_sequential = load->has_access ? load->access.pattern == PATTERN_SEQUENTIAL
                                          : result->outcome.kind->loads_in_sequence;
    return is_sequential && load->access.depth > 1;
}

void merging_cast_doubt(struct arena *arena, struct run_results *results)
{
    for (struct result *result = results->items; result < results->items + results->count;
         result++) {
        if (result->state != RESULT_DONE || !had_adjacent_requests(result))
            continue;
        /* Results share their lists. */
        struct remarks flags = {0};
        remarks_merge(arena, &flags, &result->outcome.flags);
        remarks_add(arena, &flags, "maybe-merged",
                    "The agent that measured this did not turn the kernel's merging off, so its "
                    "requests may have been merged into larger ones than the test names.");
        result->outcome.flags = flags;
    }
}
