#include "proto/id_map.h"

#include <search.h>
#include <stdlib.h>

static int compare_ids(const void *left, const void *right)
{
    int64_t a = *(const int64_t *)left;
    int64_t b = *(const int64_t *)right;
    return (a > b) - (a < b);
}

void id_map_add(struct id_map *map, void *item)
{
    if (tsearch(item, &map->root, compare_ids) == NULL)
        abort();
}

void *id_map_find(const struct id_map *map, int64_t id)
{
    void *const *node = tfind(&id, &map->root, compare_ids);
    return node != NULL ? *node : NULL;
}

void id_map_remove(struct id_map *map, int64_t id)
{
    tdelete(&id, &map->root, compare_ids);
}

void id_map_clear(struct id_map *map, void (*release)(void *item))
{
    tdestroy(map->root, release);
    map->root = NULL;
}
