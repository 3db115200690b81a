/* What each CPU spent its time on, as the kernel counts it. With CONFIG_IRQ_TIME_ACCOUNTING a
 * thread's own time leaves out the interrupts that its requests cause, and they may also go to
 * another CPU altogether. */
#pragma once

#include <stddef.h>

#include "proto/memory.h"

/* Shares of the time, from 0 to 1. */
struct cpu_shares {
    double busy, interrupts;
};

struct cpu_ticks {
    unsigned long long all, idle, interrupts;
};

/* By the CPU's number. It owns its items. */
struct cpu_times {
    struct cpu_ticks *items;
    size_t count;
};

#define AUTO_CPU_TIMES CLEANUP(cpu_times_free)

/* root holds proc/; NULL for the real one. */
struct cpu_times cpu_times_read(const char *root);
/* Leaves in `times` what has been added to it since. */
void cpu_times_end(struct cpu_times *times, const char *root);
/* Zeros for a CPU that is not known. */
struct cpu_shares cpu_times_shares(const struct cpu_times *times, int cpu);
void cpu_times_free(struct cpu_times *times);
