#include "proto/damage.h"

#include <string.h>
#include <sys/param.h>

#include "proto/fields.h"
#include "proto/text.h"

const char *const damage_kind_names[] = {[DAMAGE_CORRUPT] = "corrupt",
                                         [DAMAGE_STALE] = "stale",
                                         [DAMAGE_MISPLACED] = "misplaced",
                                         [DAMAGE_UNREADABLE] = "unreadable",
                                         NULL};

static const struct field damage_fields[] = {
    FIELD(struct damage, offset_bytes, FIELD_COUNT, NULL),
    FIELD(struct damage, length_bytes, FIELD_COUNT, NULL),
    FIELD(struct damage, checked_bytes, FIELD_COUNT, NULL),
    FIELD(struct damage, dropped_bytes, FIELD_COUNT, NULL),
    FIELD(struct damage, has_more_ranges, FIELD_FLAG, NULL),
    {0},
};

static const struct field range_fields[] = {
    FIELD(struct damage_range, offset_bytes, FIELD_COUNT, NULL),
    FIELD(struct damage_range, length_bytes, FIELD_COUNT, NULL),
    FIELD(struct damage_range, kind, FIELD_WORD, damage_kind_names),
    {0},
};

struct damage *damage_new(uint64_t offset_bytes, uint64_t length_bytes)
{
    struct damage *damage = memory_new(1, sizeof *damage);
    damage->offset_bytes = offset_bytes;
    damage->length_bytes = length_bytes;
    return damage;
}

uint64_t damage_cell_bytes(const struct damage *damage)
{
    uint64_t pages = howmany(damage->length_bytes, DAMAGE_PAGE_BYTES);
    return howmany(pages, DAMAGE_CELLS) * DAMAGE_PAGE_BYTES;
}

static uint64_t end_of(const struct damage_range *range)
{
    return range->offset_bytes + range->length_bytes;
}

static void count_range(struct damage *damage, struct damage_range range)
{
    uint64_t cell_bytes = damage_cell_bytes(damage);
    uint64_t end = end_of(&range) - damage->offset_bytes;
    for (uint64_t at = range.offset_bytes - damage->offset_bytes; at < end;) {
        uint64_t cell = at / cell_bytes;
        uint64_t next = MIN(end, (cell + 1) * cell_bytes);
        damage->cells[cell][range.kind] += next - at;
        at = next;
    }
}

/* The place of the first range that ends behind this offset. */
static size_t find_range(const struct damage *damage, uint64_t offset_bytes)
{
    size_t low = 0, high = damage->range_count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (end_of(&damage->ranges[middle]) <= offset_bytes)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static bool touch(const struct damage_range *first, const struct damage_range *second)
{
    return first->kind == second->kind && end_of(first) == second->offset_bytes;
}

/* A full list loses its last range. */
static void insert_range(struct damage *damage, size_t place, struct damage_range range)
{
    if (damage->range_count == DAMAGE_MOST_RANGES) {
        damage->has_more_ranges = true;
        if (place == DAMAGE_MOST_RANGES)
            return;
        damage->range_count--;
    }
    struct damage_range *at = &damage->ranges[place];
    memmove(at + 1, at, (damage->range_count - place) * sizeof *at);
    *at = range;
    damage->range_count++;
}

static void list_range(struct damage *damage, struct damage_range range)
{
    size_t place = find_range(damage, range.offset_bytes);
    struct damage_range *next = damage->ranges + place;
    bool joins_previous = place > 0 && touch(next - 1, &range);
    bool joins_next = place < damage->range_count && touch(&range, next);
    if (joins_previous && joins_next) {
        next[-1].length_bytes += range.length_bytes + next->length_bytes;
        damage->range_count--;
        memmove(next, next + 1, (damage->range_count - place) * sizeof *next);
    } else if (joins_previous) {
        next[-1].length_bytes += range.length_bytes;
    } else if (joins_next) {
        next->offset_bytes = range.offset_bytes;
        next->length_bytes += range.length_bytes;
    } else {
        insert_range(damage, place, range);
    }
}

void damage_add(struct damage *damage, struct damage_range range)
{
    count_range(damage, range);
    list_range(damage, range);
}

static uint64_t sum_kinds(const uint64_t cell[DAMAGE_KINDS])
{
    uint64_t bytes = 0;
    for (int kind = 0; kind < DAMAGE_KINDS; kind++)
        bytes += cell[kind];
    return bytes;
}

/* Calls `add` for each part of the range that `listed` does not have. */
static void add_gaps(struct damage *damage, const struct damage *listed, struct damage_range range,
                     void (*add)(struct damage *, struct damage_range))
{
    uint64_t at = range.offset_bytes, end = end_of(&range);
    for (size_t i = find_range(listed, at); at < end; i++) {
        const struct damage_range *next = i < listed->range_count ? &listed->ranges[i] : NULL;
        uint64_t gap_end = next != NULL ? MIN(end, next->offset_bytes) : end;
        if (gap_end > at)
            add(damage, (struct damage_range){at, gap_end - at, range.kind});
        at = next != NULL ? end_of(next) : end;
    }
}

void damage_add_earlier(struct damage *damage, const struct damage *earlier)
{
    AUTO_FREE struct damage *later = memory_new(1, sizeof *later);
    *later = *damage;
    bool lists_all = !later->has_more_ranges && !earlier->has_more_ranges;
    for (size_t i = 0; i < earlier->range_count; i++)
        add_gaps(damage, later, earlier->ranges[i], lists_all ? damage_add : list_range);
    damage->dropped_bytes = MAX(damage->dropped_bytes, earlier->dropped_bytes);
    if (lists_all)
        return;
    damage->has_more_ranges = true;
    for (size_t cell = 0; cell < DAMAGE_CELLS; cell++)
        if (sum_kinds(earlier->cells[cell]) > sum_kinds(damage->cells[cell]))
            memcpy(damage->cells[cell], earlier->cells[cell], sizeof damage->cells[cell]);
}

uint64_t damage_bytes(const struct damage *damage, enum damage_kind kind)
{
    uint64_t bytes = 0;
    for (size_t cell = 0; cell < DAMAGE_CELLS; cell++)
        bytes += damage->cells[cell][kind];
    return bytes;
}

uint64_t damage_total_bytes(const struct damage *damage)
{
    uint64_t bytes = 0;
    for (size_t cell = 0; cell < DAMAGE_CELLS; cell++)
        bytes += sum_kinds(damage->cells[cell]);
    return bytes;
}

json_t *damage_ranges_to_json(const struct damage *damage)
{
    json_t *list = json_array();
    for (size_t i = 0; i < damage->range_count; i++) {
        json_t *range = fields_to_json(range_fields, &damage->ranges[i]);
        json_set_count(range, "offset_bytes", damage->ranges[i].offset_bytes);
        json_array_append_new(list, range);
    }
    return list;
}

json_t *damage_to_json(const struct damage *damage)
{
    json_t *json = fields_to_json(damage_fields, damage);
    json_t *cells = json_object();
    for (int kind = 0; kind < DAMAGE_KINDS; kind++) {
        if (damage_bytes(damage, kind) == 0)
            continue;
        json_t *counts = json_array();
        for (size_t cell = 0; cell < DAMAGE_CELLS; cell++)
            json_array_append_new(counts, json_integer((json_int_t)damage->cells[cell][kind]));
        json_object_set_new(cells, damage_kind_names[kind], counts);
    }
    json_object_set_new(json, "cells", cells);
    json_object_set_new(json, "ranges", damage_ranges_to_json(damage));
    return json;
}

static bool read_ranges(const json_t *list, struct damage *damage, struct error *error)
{
    if (json_array_size(list) > DAMAGE_MOST_RANGES)
        return error_set(error, ERROR_INVALID, "it lists too many damaged ranges");
    uint64_t least = damage->offset_bytes, end = damage->offset_bytes + damage->length_bytes;
    for (size_t i = 0; i < json_array_size(list); i++) {
        struct damage_range *range = &damage->ranges[damage->range_count++];
        if (!fields_from_json(range_fields, json_array_get(list, i), range, error))
            return false;
        if (range->offset_bytes < least || range->length_bytes == 0 || end_of(range) > end)
            return error_set(error, ERROR_INVALID, "a damaged range is out of place");
        least = end_of(range);
    }
    return true;
}

static bool read_cells(const json_t *cells, struct damage *damage, struct error *error)
{
    for (int kind = 0; kind < DAMAGE_KINDS; kind++) {
        const json_t *counts = json_object_get(cells, damage_kind_names[kind]);
        for (size_t cell = 0; cell < DAMAGE_CELLS; cell++) {
            uint64_t bytes = (uint64_t)json_integer_value(json_array_get(counts, cell));
            if (bytes > damage_cell_bytes(damage))
                return error_set(error, ERROR_INVALID, "its map has more damage than room");
            damage->cells[cell][kind] = bytes;
        }
    }
    return true;
}

struct damage *damage_from_json(const json_t *json, struct error *error)
{
    AUTO_FREE struct damage *damage = memory_new(1, sizeof *damage);
    if (!fields_from_json(damage_fields, json, damage, error))
        return NULL;
    if (damage->length_bytes == 0) {
        error_write(error, ERROR_INVALID, "a check does not say what it covered");
        return NULL;
    }
    if (!read_ranges(json_object_get(json, "ranges"), damage, error))
        return NULL;
    return read_cells(json_object_get(json, "cells"), damage, error) ? TAKE(damage) : NULL;
}
