#include "proto/clock.h"

#include <stdio.h>
#include <time.h>

static uint64_t read_ns(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (uint64_t)now.tv_sec * NS_PER_S + (uint64_t)now.tv_nsec;
}

uint64_t clock_boot_ns(void)
{
    return read_ns(CLOCK_BOOTTIME);
}

uint64_t clock_thread_cpu_ns(void)
{
    return read_ns(CLOCK_THREAD_CPUTIME_ID);
}

int64_t clock_wall_ms(void)
{
    return (int64_t)(read_ns(CLOCK_REALTIME) / NS_PER_MS);
}

struct timestamp clock_format(int64_t wall_ms)
{
    struct timestamp stamp = {{0}};
    time_t seconds = wall_ms / 1000;
    struct tm parts = {0};
    gmtime_r(&seconds, &parts);
    size_t used = strftime(stamp.text, sizeof stamp.text, "%Y-%m-%dT%H:%M:%S", &parts);
    snprintf(stamp.text + used, sizeof stamp.text - used, ".%03uZ", (unsigned)(wall_ms % 1000));
    return stamp;
}
