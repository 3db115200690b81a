/* Where load threads run: on the drive's NUMA node, on its fast cores, and each on one of its own
 * where there are enough. The process keeps one account of the cores that are taken. */
#pragma once

#include <sched.h>
#include <stdbool.h>
#include <stddef.h>

#include "proto/json.h"

struct core_claim {
    cpu_set_t cpus;
    bool exclusive; /* there is one for each thread; otherwise the threads share them all */
    bool is_hybrid; /* the node has cores of different speeds */
    bool are_fast;
};

/* root holds sys/; NULL for the real one. node may be -1. `allowed` is what the process may use. */
struct core_claim cores_claim(const char *root, const cpu_set_t *allowed, int node, size_t threads);
cpu_set_t cores_for_thread(const struct core_claim *claim, size_t thread);
/* Sets the facts `cpus` ("4-5"), and where their speeds differ `cores`. */
void cores_describe(const struct core_claim *claim, json_t *facts);
/* Those that are not efficiency cores; all, if there is only one kind. */
cpu_set_t cores_find_fast(const char *root, const cpu_set_t *cpus);
void cores_release(const struct core_claim *claim);
