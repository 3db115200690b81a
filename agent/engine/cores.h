/* Where load threads run: on the drive's NUMA node, and each on a core of its own where there are
 * enough. The process keeps one account of the cores that are taken. */
#pragma once

#include <sched.h>
#include <stdbool.h>
#include <stddef.h>

struct core_claim {
    cpu_set_t cpus;
    bool exclusive; /* there is one for each thread; otherwise the threads share them all */
};

/* root holds sys/; NULL for the real one. node may be -1. `allowed` is what the process may use. */
struct core_claim cores_claim(const char *root, const cpu_set_t *allowed, int node, size_t threads);
cpu_set_t cores_for_thread(const struct core_claim *claim, size_t thread);
void cores_release(const struct core_claim *claim);
