#include "daemon/method/page_plan.h"

#include <sys/param.h>

#include "proto/clock.h"
#include "proto/units.h"

enum { PAGES_DEPTH = 8 };
/* Samples are a second further apart for each so much of the range. */
#define BYTES_A_SAMPLE_SECOND (256 * GIB)
#define LONGEST_INTERVAL_NS (10 * NS_PER_S)

struct step page_plan_write(const struct plan *plan, uint64_t offset_bytes, uint64_t length_bytes,
                            uint64_t pass)
{
    uint64_t interval_ns = (1 + length_bytes / BYTES_A_SAMPLE_SECOND) * NS_PER_S;
    return (struct step){.kind = STEP_WRITE_PAGES,
                         .offset_bytes = offset_bytes,
                         .length_bytes = length_bytes,
                         .sample_interval_ns = MIN(interval_ns, LONGEST_INTERVAL_NS),
                         .read_sensors = plan->drive->has_sensor,
                         .pages = {.block_bytes = MIB, .depth = PAGES_DEPTH, .pass = pass}};
}

struct step page_plan_check(struct step write)
{
    write.kind = STEP_CHECK_PAGES;
    return write;
}

void page_plan_expect(struct plan *plan, const struct step *step)
{
    bool writes = step->kind == STEP_WRITE_PAGES;
    uint64_t bytes =
        writes ? MAX(step->length_bytes, step->pages.volume_bytes) : step->length_bytes;
    bytes /= MAX(step->pages.spacing, 1);
    plan_expect(plan, 0, writes ? 0 : bytes, writes ? bytes : 0, 0);
}
