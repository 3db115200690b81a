/* Structs found by their id, which must be their first member and an int64_t. A map starts as {0}
 * and does not own its items. */
#pragma once

#include <stdint.h>

struct id_map {
    void *root;
};

void id_map_add(struct id_map *map, void *item);
void *id_map_find(const struct id_map *map, int64_t id);
void id_map_remove(struct id_map *map, int64_t id);
/* Empties the map, handing each item to release. */
void id_map_clear(struct id_map *map, void (*release)(void *item));
