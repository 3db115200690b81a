#include <string.h>

#include "agent/engine/cores.h"
#include "proto/file.h"
#include "proto/text.h"
#include "tests/unit/unit.h"

enum { CORES = 12 };

static void write_list(const char *root, char *folder, const char *name, char *list)
{
    struct error error;
    AUTO_FREE char *parent = text_format("%s/sys/devices/system/%s", root, folder);
    AUTO_FREE char *path = text_format("%s/%s", parent, name);
    assert_ok(file_make_folder(parent, 0700, &error), error);
    assert_ok(file_replace(path, list, strlen(list), 0600, &error), error);
    free(folder);
    free(list);
}

/* Two nodes of six cores; CPU n and n + 12 are one core. */
static char *make_machine(cpu_set_t *all)
{
    char *root = unit_make_folder();
    CPU_ZERO(all);
    for (int cpu = 0; cpu < 2 * CORES; cpu++) {
        CPU_SET(cpu, all);
        write_list(root, text_format("cpu/cpu%d/topology", cpu), "thread_siblings_list",
                   text_format("%d,%d\n", cpu % CORES, cpu % CORES + CORES));
    }
    for (int node = 0, first = 0; node < 2; node++, first += CORES / 2)
        write_list(root, text_format("node/node%d", node), "cpulist",
                   text_format("%d-%d,%d-%d\n", first, first + 5, first + 12, first + 17));
    return root;
}

static void assert_alone_on(const struct core_claim *claim, size_t thread, int cpu)
{
    cpu_set_t cpus = cores_for_thread(claim, thread);
    assert_int_equal(CPU_COUNT(&cpus), 1);
    assert_true(CPU_ISSET(cpu, &cpus));
}

static void threads_get_cores_of_the_drives_node_while_there_are_enough(void **state)
{
    cpu_set_t all;
    char *root = make_machine(&all);
    struct core_claim first = cores_claim(root, &all, 0, 2);
    struct core_claim second = cores_claim(root, &all, 0, 2);
    assert_alone_on(&first, 0, 4);
    assert_alone_on(&first, 1, 5);
    assert_alone_on(&second, 1, 3);

    struct core_claim crowded = cores_claim(root, &all, 0, 1);
    cpu_set_t shared = cores_for_thread(&crowded, 0);
    assert_int_equal(CPU_COUNT(&shared), CORES);
    assert_true(CPU_ISSET(17, &shared) && !CPU_ISSET(6, &shared));
    cores_release(&crowded);

    cores_release(&first);
    struct core_claim again = cores_claim(root, &all, 0, 1);
    struct core_claim anywhere = cores_claim(root, &all, -1, 1);
    assert_alone_on(&again, 0, 5);
    assert_alone_on(&anywhere, 0, 11);
    unit_remove_folder(root);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(threads_get_cores_of_the_drives_node_while_there_are_enough),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
