#include "agent/engine/engine.h"

#include <inttypes.h>

static bool check_range(uint64_t offset_bytes, uint64_t length_bytes, uint64_t capacity_bytes,
                        uint64_t sector_bytes, struct error *error)
{
    if (offset_bytes > capacity_bytes || length_bytes > capacity_bytes - offset_bytes)
        return error_set(error, ERROR_INVALID,
                         "%" PRIu64 " bytes at %" PRIu64 " lie beyond the drive's %" PRIu64,
                         length_bytes, offset_bytes, capacity_bytes);
    if (offset_bytes % sector_bytes != 0 || length_bytes % sector_bytes != 0)
        return error_set(error, ERROR_INVALID,
                         "%" PRIu64 " bytes at %" PRIu64 " are not whole sectors of %" PRIu64,
                         length_bytes, offset_bytes, sector_bytes);
    return true;
}

static bool check_load(const struct step_load *load, uint64_t capacity_bytes, uint64_t sector_bytes,
                       struct error *error)
{
    uint64_t partial_bytes = load_find_partial_sector(load, sector_bytes);
    if (partial_bytes != 0)
        return error_set(error, ERROR_INVALID,
                         "a block of %" PRIu64 " bytes is not whole sectors of %" PRIu64,
                         partial_bytes, sector_bytes);
    return check_range(load->disturbance.offset_bytes, load->disturbance.length_bytes,
                       capacity_bytes, sector_bytes, error);
}

static bool check_step(const struct step *step, uint64_t capacity_bytes, uint64_t sector_bytes,
                       struct error *error)
{
    if (!check_range(step->offset_bytes, step->length_bytes, capacity_bytes, sector_bytes, error))
        return false;
    if (step->kind == STEP_LOAD)
        return check_load(&step->load, capacity_bytes, sector_bytes, error);
    if (step->kind == STEP_FILES)
        return check_range(step->files.source_offset_bytes, step->length_bytes, capacity_bytes,
                           sector_bytes, error);
    return true;
}

bool engine_check_ranges(const struct step *step, uint64_t capacity_bytes, uint64_t sector_bytes,
                         struct error *error)
{
    for (size_t i = 0; i < step_count_streams(step); i++)
        if (!check_step(&step[i], capacity_bytes, sector_bytes, error))
            return false;
    return true;
}
