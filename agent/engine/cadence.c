#include "agent/engine/cadence.h"

#include <math.h>
#include <sys/param.h>

#include "proto/clock.h"

enum { MOST_UNSERVED_GROUPS = 1000 };

struct cadence cadence_for_thread(const struct step_load *load, uint64_t thread)
{
    if (!load_has_rate(load))
        return (struct cadence){0};
    uint64_t units_per_s = load->rate_bytes_per_s + load->rate_ios_per_s;
    return (struct cadence){.first_ns = (double)thread * NS_PER_S / load_offered_iops(load),
                            .ns_per_unit = (double)load->threads * NS_PER_S / (double)units_per_s,
                            .counts_bytes = load->rate_bytes_per_s > 0};
}

void cadence_add_unserved(struct histogram *response, double iops, uint64_t behind_ns)
{
    uint64_t count = (uint64_t)ceil(iops * (double)behind_ns / NS_PER_S);
    uint64_t groups = MIN(count, MOST_UNSERVED_GROUPS);
    for (uint64_t group = 0; group < groups; group++) {
        uint64_t first = count * group / groups, end = count * (group + 1) / groups;
        double due_ns = (double)(first + end - 1) / 2 / iops * NS_PER_S;
        histogram_add(response, (uint64_t)fmax(0, (double)behind_ns - due_ns), end - first);
    }
}
