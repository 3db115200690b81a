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

bool engine_check_ranges(const struct step *step, uint64_t capacity_bytes, uint64_t sector_bytes,
                         struct error *error)
{
    if (step->kind == STEP_LOAD && step->block_bytes % sector_bytes != 0)
        return error_set(error, ERROR_INVALID,
                         "a block of %" PRIu64 " bytes is not whole sectors of %" PRIu64,
                         step->block_bytes, sector_bytes);
    if (step->source_offset_bytes > 0 && !check_range(step->source_offset_bytes, step->length_bytes,
                                                      capacity_bytes, sector_bytes, error))
        return false;
    return check_range(step->offset_bytes, step->length_bytes, capacity_bytes, sector_bytes,
                       error) &&
           check_range(step->victim_offset_bytes, step->victim_length_bytes, capacity_bytes,
                       sector_bytes, error);
}
