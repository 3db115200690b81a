#include "agent/engine/cores.h"

#include <pthread.h>
#include <sys/param.h>

#include "proto/file.h"
#include "proto/text.h"

/* For interrupts, the kernel's I/O workers and the rest of the agent. */
enum { CORES_LEFT_FREE = 2, LIST_MAX_BYTES = 4096 };
/* Of the fastest core. Cores of one kind differ a little, and efficiency cores by more. */
enum { FAST_CAPACITY_PERCENT = 80 };

static pthread_mutex_t account_lock = PTHREAD_MUTEX_INITIALIZER;
static cpu_set_t taken;

/* Empty if it cannot be read. The format takes the number. */
static struct buffer read_attribute(const char *root, const char *format, int number)
{
    AUTO_FREE char *name = text_format(format, number);
    AUTO_FREE char *path = text_format("%s/sys/devices/%s", root != NULL ? root : "", name);
    struct buffer text = {0};
    struct error ignored;
    file_read(path, LIST_MAX_BYTES, &text, &ignored);
    return text;
}

/* "0-3,8-11" */
static cpu_set_t read_cpu_list(const char *root, const char *format, int number)
{
    AUTO_BUFFER struct buffer list = read_attribute(root, format, number);
    cpu_set_t cpus;
    CPU_ZERO(&cpus);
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
        cpu_set_t siblings =
            read_cpu_list(root, "system/cpu/cpu%d/topology/thread_siblings_list", cpu);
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

static unsigned long read_capacity(const char *root, int cpu)
{
    AUTO_BUFFER struct buffer text = read_attribute(root, "system/cpu/cpu%d/cpu_capacity", cpu);
    return strtoul(buffer_text(&text), NULL, 10);
}

static cpu_set_t of_high_capacity(const char *root, const cpu_set_t *cpus)
{
    unsigned long capacities[CPU_SETSIZE] = {0}, highest = 0;
    for (int cpu = 0; cpu < CPU_SETSIZE; cpu++) {
        if (CPU_ISSET(cpu, cpus))
            capacities[cpu] = read_capacity(root, cpu);
        highest = MAX(highest, capacities[cpu]);
    }
    cpu_set_t fast = *cpus;
    for (int cpu = 0; cpu < CPU_SETSIZE; cpu++) {
        if (capacities[cpu] * 100 < highest * FAST_CAPACITY_PERCENT)
            CPU_CLR(cpu, &fast);
    }
    return fast;
}

cpu_set_t cores_find_fast(const char *root, const cpu_set_t *cpus)
{
    cpu_set_t fast = read_cpu_list(root, "cpu_core/cpus", 0); /* Intel's performance cores */
    CPU_AND(&fast, &fast, cpus);
    return CPU_COUNT(&fast) > 0 ? fast : of_high_capacity(root, cpus);
}

static cpu_set_t of_node(const char *root, const cpu_set_t *allowed, int node)
{
    cpu_set_t cpus = read_cpu_list(root, "system/node/node%d/cpulist", node);
    CPU_AND(&cpus, &cpus, allowed);
    return CPU_COUNT(&cpus) > 0 ? cpus : *allowed;
}

struct core_claim cores_claim(const char *root, const cpu_set_t *allowed, int node, size_t threads)
{
    cpu_set_t near = of_node(root, allowed, node), fast = cores_find_fast(root, &near);
    struct core_claim claim = {.is_hybrid = !CPU_EQUAL(&fast, &near)};
    claim.are_fast = !claim.is_hybrid || (size_t)CPU_COUNT(&fast) >= threads;
    claim.cpus = claim.are_fast ? fast : near;
    /* Slow cores that the load leaves alone can do the rest of the work. */
    size_t others = (size_t)(CPU_COUNT(&near) - CPU_COUNT(&claim.cpus));
    size_t to_leave = CORES_LEFT_FREE - MIN(others, CORES_LEFT_FREE);
    cpu_set_t unclaimed = one_cpu_a_core(root, &claim.cpus);

    pthread_mutex_lock(&account_lock);
    remove_cpus(&unclaimed, &taken);
    claim.exclusive = claim.are_fast && (size_t)CPU_COUNT(&unclaimed) >= threads + to_leave;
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

static void write_cpu_list(const cpu_set_t *cpus, struct buffer *out)
{
    for (int first = 0; first < CPU_SETSIZE; first++) {
        if (!CPU_ISSET(first, cpus))
            continue;
        int last = first;
        while (last + 1 < CPU_SETSIZE && CPU_ISSET(last + 1, cpus))
            last++;
        buffer_format(out, "%s%d", out->size > 0 ? "," : "", first);
        if (last > first)
            buffer_format(out, "-%d", last);
        first = last;
    }
}

void cores_describe(const struct core_claim *claim, json_t *facts)
{
    AUTO_BUFFER struct buffer list = {0};
    write_cpu_list(&claim->cpus, &list);
    json_set_text(facts, "cpus", buffer_text(&list));
    if (claim->is_hybrid)
        json_set_text(facts, "cores", claim->are_fast ? "fast" : "fast and slow");
}

void cores_release(const struct core_claim *claim)
{
    if (!claim->exclusive)
        return;
    pthread_mutex_lock(&account_lock);
    remove_cpus(&taken, &claim->cpus);
    pthread_mutex_unlock(&account_lock);
}
