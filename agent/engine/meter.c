#include "agent/engine/meter.h"

#include <string.h>
#include <time.h>

#include "proto/clock.h"

struct tally *meter_enter(struct meter *meter, const struct timetable *timetable, uint64_t *now_ns)
{
    /* This comes before the clock is read. So the sampler either sees the visit and waits for it,
     * or the reading is later than the interval that the sampler is closing. */
    atomic_fetch_add(&meter->visits, 1);
    *now_ns = clock_boot_ns();
    uint64_t opened = atomic_load_explicit(&meter->opened, memory_order_relaxed);
    if (*now_ns >= meter->open_until_ns) {
        if (opened - atomic_load(&meter->closed) < METER_TALLIES) {
            uint64_t interval = (*now_ns - timetable->start_ns) / timetable->interval_ns;
            meter->tallies[opened % METER_TALLIES].interval = interval;
            meter->open_until_ns = timetable->start_ns + (interval + 1) * timetable->interval_ns;
            atomic_store(&meter->opened, ++opened);
        } else {
            meter->overran = true;
        }
    }
    return &meter->tallies[(opened - 1) % METER_TALLIES];
}

void meter_leave(struct meter *meter)
{
    unsigned visits = atomic_load_explicit(&meter->visits, memory_order_relaxed);
    atomic_store_explicit(&meter->visits, visits + 1, memory_order_release);
}

static void await_visit(struct meter *meter)
{
    unsigned visits = atomic_load(&meter->visits);
    while (visits % 2 == 1 && atomic_load(&meter->visits) == visits)
        nanosleep(&(struct timespec){.tv_nsec = 50000}, NULL);
}

void meter_collect(struct meter *meter, uint64_t interval, struct tally *sum)
{
    for (;;) {
        await_visit(meter);
        uint64_t closed = atomic_load(&meter->closed);
        struct tally *oldest = &meter->tallies[closed % METER_TALLIES];
        if (closed == atomic_load(&meter->opened) || oldest->interval > interval)
            return;
        tally_merge(sum, oldest);
        memset(oldest, 0, sizeof *oldest);
        atomic_store(&meter->closed, closed + 1);
    }
}

void tally_merge(struct tally *into, const struct tally *other)
{
    for (int direction = 0; direction < 2; direction++) {
        into->ios[direction] += other->ios[direction];
        into->bytes[direction] += other->bytes[direction];
        if (other->latency[direction].count > 0)
            histogram_merge(&into->latency[direction], &other->latency[direction]);
    }
}
