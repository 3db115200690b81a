#include "agent/engine/cpu_times.h"

#include <sched.h>
#include <string.h>

#include "proto/file.h"
#include "proto/text.h"

enum column {
    USER,
    NICE,
    SYSTEM,
    IDLE,
    IO_WAIT,
    HARD_INTERRUPTS,
    SOFT_INTERRUPTS,
    STOLEN,
    COLUMNS
};
enum { MOST_FILE_BYTES = 1 << 20 };

static struct cpu_ticks read_ticks(char *at)
{
    struct cpu_ticks ticks = {0};
    for (enum column column = USER; column < COLUMNS; column++) {
        unsigned long long count = strtoull(at, &at, 10);
        ticks.all += count;
        if (column == IDLE || column == IO_WAIT)
            ticks.idle += count;
        if (column == HARD_INTERRUPTS || column == SOFT_INTERRUPTS)
            ticks.interrupts += count;
    }
    return ticks;
}

struct cpu_times cpu_times_read(const char *root)
{
    static const char start[] = "\ncpu";
    AUTO_FREE char *path = text_format("%s/proc/stat", root != NULL ? root : "");
    AUTO_BUFFER struct buffer text = {0};
    struct cpu_times times = {0};
    struct error ignored;
    if (!file_read(path, MOST_FILE_BYTES, &text, &ignored))
        return times;
    for (char *at = strstr(buffer_text(&text), start); at != NULL; at = strstr(at, start)) {
        unsigned long cpu = strtoul(at + strlen(start), &at, 10);
        if (cpu >= CPU_SETSIZE)
            break;
        while (times.count <= cpu)
            *ARRAY_APPEND(times.items, times.count) = (struct cpu_ticks){0};
        times.items[cpu] = read_ticks(at);
    }
    return times;
}

static unsigned long long rise(unsigned long long before, unsigned long long after)
{
    return after > before ? after - before : 0;
}

void cpu_times_end(struct cpu_times *times, const char *root)
{
    AUTO_CPU_TIMES struct cpu_times now = cpu_times_read(root);
    for (size_t cpu = 0; cpu < times->count; cpu++) {
        struct cpu_ticks before = times->items[cpu];
        struct cpu_ticks after = cpu < now.count ? now.items[cpu] : before;
        times->items[cpu] =
            (struct cpu_ticks){rise(before.all, after.all), rise(before.idle, after.idle),
                               rise(before.interrupts, after.interrupts)};
    }
}

struct cpu_shares cpu_times_shares(const struct cpu_times *times, int cpu)
{
    if (cpu < 0 || (size_t)cpu >= times->count || times->items[cpu].all == 0)
        return (struct cpu_shares){0};
    const struct cpu_ticks *ticks = &times->items[cpu];
    return (struct cpu_shares){.busy = 1 - (double)ticks->idle / (double)ticks->all,
                               .interrupts = (double)ticks->interrupts / (double)ticks->all};
}

void cpu_times_free(struct cpu_times *times)
{
    free(times->items);
    *times = (struct cpu_times){0};
}
