#include "proto/traits.h"

#include "proto/fields.h"

const char *const target_kind_names[] = {[TARGET_REAL] = "real",
                                         [TARGET_STAND_IN] = "stand-in",
                                         [TARGET_SIMULATED] = "simulated",
                                         [TARGET_IMPORTED] = "imported",
                                         NULL};

static const struct field traits_fields[] = {
    FIELD(struct drive_traits, target, FIELD_WORD, target_kind_names),
    FIELD(struct drive_traits, capacity_bytes, FIELD_COUNT, NULL),
    FIELD(struct drive_traits, sector_bytes, FIELD_COUNT, NULL),
    FIELD(struct drive_traits, can_discard, FIELD_FLAG, NULL),
    FIELD(struct drive_traits, has_sensor, FIELD_FLAG, NULL),
    FIELD(struct drive_traits, filesystems, FIELD_TEXT, NULL),
    {0},
};

json_t *traits_to_json(const struct drive_traits *traits)
{
    return fields_to_json(traits_fields, traits);
}

bool traits_from_json(const json_t *json, struct drive_traits *traits, struct error *error)
{
    *traits = (struct drive_traits){0};
    return fields_from_json(traits_fields, json, traits, error);
}
