/* What the points and definitions of results say. */
#include "daemon/method/results/result.h"
#include "daemon/method/settings.h"
#include "proto/text.h"

bool access_equal(const struct access *a, const struct access *b)
{
    return a->pattern == b->pattern && a->read_percent == b->read_percent &&
           a->block_bytes == b->block_bytes && a->depth == b->depth && a->threads == b->threads;
}

double point_free_share(const struct point *point)
{
    return 1 - (double)point->occupied_percent / 100;
}

static bool is_within(const json_t *some, const json_t *all)
{
    const char *key;
    const json_t *value;
    json_object_foreach ((json_t *)some, key, value)
        if (!text_starts_with(key, "occupied") && !json_equal(value, json_object_get(all, key)))
            return false;
    return true;
}

bool points_match_but_occupancy(const struct point *a, const struct point *b)
{
    return is_within(a->members, b->members) && is_within(b->members, a->members);
}

bool definition_evicts(const struct point *definition)
{
    /* A definition has one spelling of each value. */
    const char *evict = json_get_text(definition->members, "evict");
    return evict != NULL && !text_equal(evict, "0B");
}
