#include "agent/engine/cores.h"

#include <pthread.h>

#include "proto/file.h"
#include "proto/text.h"

/* For interrupts, the kernel's I/O workers and the rest of the agent. */
enum { CORES_LEFT_FREE = 2, LIST_MAX_BYTES = 4096 };

static pthread_mutex_t account_lock = PTHREAD_MUTEX_INITIALIZER;
static cpu_set_t taken;

/* "0-3,8-11". Empty if the file cannot be read. */
static cpu_set_t read_cpu_list(const char *root, const char *format, int number)
{
    AUTO_FREE char *name = text_format(format, number);
    AUTO_FREE char *path = text_format("%s/sys/devices/system/%s", root != NULL ? root : "", name);
    AUTO_BUFFER struct buffer list = {0};
    struct error ignored;
    cpu_set_t cpus;
    CPU_ZERO(&cpus);
    if (!file_read(path, LIST_MAX_BYTES, &list, &ignored))
        return cpus;
    for (char *at = list.data; at != NULL && *at >= '0' && *at <= '9'; at += *at == ',') {
        unsigned long first = strtoul(at, &at, 10);
        unsigned long last = *at == '-' ? strtoul(at + 1, &at, 10) : first;
        for (unsigned long cpu = first; cpu <= last && cpu < CPU_SETSIZE; cpu++)
            CPU_SET(cpu, &cpus);
    }
    return cpus;
}

/* One CPU stands for each physical core, so that two load threads never share one. */
static cpu_set_t one_cpu_a_core(const char *root, const cpu_set_t *cpus)
{
    cpu_set_t chosen, covered;
    CPU_ZERO(&chosen);
    CPU_ZERO(&covered);
    for (int cpu = 0; cpu < CPU_SETSIZE; cpu++) {
        if (!CPU_ISSET(cpu, cpus) || CPU_ISSET(cpu, &covered))
            continue;
        cpu_set_t siblings = read_cpu_list(root, "cpu/cpu%d/topology/thread_siblings_list", cpu);
        CPU_OR(&covered, &covered, &siblings);
        CPU_SET(cpu, &chosen);
    }
    return chosen;
}

static void remove_cpus(cpu_set_t *from, const cpu_set_t *unwanted)
{
    cpu_set_t both;
    CPU_AND(&both, from, unwanted);
    CPU_XOR(from, from, &both);
}

struct core_claim cores_claim(const char *root, const cpu_set_t *allowed, int node, size_t threads)
{
    struct core_claim claim = {.cpus = read_cpu_list(root, "node/node%d/cpulist", node)};
    CPU_AND(&claim.cpus, &claim.cpus, allowed);
    if (CPU_COUNT(&claim.cpus) == 0)
        claim.cpus = *allowed;
    cpu_set_t unclaimed = one_cpu_a_core(root, &claim.cpus);

    pthread_mutex_lock(&account_lock);
    remove_cpus(&unclaimed, &taken);
    claim.exclusive = (size_t)CPU_COUNT(&unclaimed) >= threads + CORES_LEFT_FREE;
    if (claim.exclusive) {
        /* The lowest cores get most of a machine's housekeeping. */
        for (int cpu = 0; (size_t)CPU_COUNT(&unclaimed) > threads; cpu++)
            CPU_CLR(cpu, &unclaimed);
        claim.cpus = unclaimed;
        CPU_OR(&taken, &taken, &claim.cpus);
    }
    pthread_mutex_unlock(&account_lock);
    return claim;
}

cpu_set_t cores_for_thread(const struct core_claim *claim, size_t thread)
{
    if (!claim->exclusive)
        return claim->cpus;
    cpu_set_t own;
    CPU_ZERO(&own);
    for (int cpu = 0; cpu < CPU_SETSIZE; cpu++)
        if (CPU_ISSET(cpu, &claim->cpus) && thread-- == 0)
            CPU_SET(cpu, &own);
    return own;
}

void cores_release(const struct core_claim *claim)
{
    if (!claim->exclusive)
        return;
    pthread_mutex_lock(&account_lock);
    remove_cpus(&taken, &claim->cpus);
    pthread_mutex_unlock(&account_lock);
}
