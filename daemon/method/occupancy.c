#include "daemon/method/occupancy.h"

enum { MOST_OCCUPIED_PERCENT = 99 };

const struct setting_spec occupancy_settings[] = {
    {"occupied", SETTING_PERCENT, NULL, 0, MOST_OCCUPIED_PERCENT, .inherited = true, .list = true},
    {0},
};

size_t occupancy_count_levels(const json_t *settings)
{
    const json_t *levels = json_object_get(settings, "occupied");
    return json_is_array(levels) ? json_array_size(levels) : 1;
}

json_t *occupancy_pick_level(const json_t *settings, size_t level)
{
    json_t *picked = json_deep_copy(settings);
    const json_t *levels = json_object_get(settings, "occupied");
    if (json_is_array(levels))
        json_object_set_new(picked, "occupied", json_deep_copy(json_array_get(levels, level)));
    return picked;
}

uint64_t occupancy_percent(const json_t *settings)
{
    return strtoull(json_get_text_or_empty(settings, "occupied"), NULL, 10);
}

uint64_t occupancy_free_bytes(const json_t *settings, uint64_t capacity_bytes)
{
    uint64_t percent = occupancy_percent(settings);
    if (percent == 0)
        return capacity_bytes;
    return capacity_bytes * (100 - percent) / 100 / MIB * MIB;
}
