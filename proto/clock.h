/* The clocks. Lengths of time come from the boot clock; the wall clock is only for display. */
#pragma once

#include <stdint.h>

#define NS_PER_MS UINT64_C(1000000)
#define NS_PER_S UINT64_C(1000000000)
#define NS_PER_MINUTE (60 * NS_PER_S)
#define NS_PER_HOUR (60 * NS_PER_MINUTE)

struct timestamp {
    char text[32];
};

/* Never jumps, and counts on while the machine is suspended. */
uint64_t clock_boot_ns(void);
/* How long the calling thread has run. */
uint64_t clock_thread_cpu_ns(void);
/* Since 1970. */
int64_t clock_wall_ms(void);
/* RFC 3339 in UTC, to the millisecond. */
struct timestamp clock_format(int64_t wall_ms);
