#include <string.h>

#include "agent/engine/cores.h"
#include "agent/engine/doubts.h"
#include "proto/clock.h"
#include "proto/file.h"
#include "proto/text.h"
#include "tests/unit/unit.h"

enum { CORES = 12 };

static void write_list(const char *root, char *folder, const char *name, char *list)
{
    struct error error;
    AUTO_FREE char *parent = text_format("%s/sys/devices/%s", root, folder);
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
        write_list(root, text_format("system/cpu/cpu%d/topology", cpu), "thread_siblings_list",
                   text_format("%d,%d\n", cpu % CORES, cpu % CORES + CORES));
    }
    for (int node = 0, first = 0; node < 2; node++, first += CORES / 2)
        write_list(root, text_format("system/node/node%d", node), "cpulist",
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
    cores_release(&second);
    cores_release(&again);
    cores_release(&anywhere);
    unit_remove_folder(root);
}

static void assert_placed(const char *root, const cpu_set_t *all, size_t threads,
                          const char *wanted)
{
    struct core_claim claim = cores_claim(root, all, -1, threads);
    json_auto_t *facts = json_object();
    cores_describe(&claim, facts);
    cores_release(&claim);
    AUTO_FREE char *text = json_canonical(facts);
    assert_string_equal(text, wanted);
}

static void efficiency_cores_are_used_only_when_the_fast_ones_are_too_few(void **state)
{
    cpu_set_t all;
    char *root = make_machine(&all);
    assert_placed(root, &all, 2, "{\"cpus\":\"10-11\"}");
    for (int cpu = 0; cpu < 2 * CORES; cpu++)
        write_list(root, text_format("system/cpu/cpu%d", cpu), "cpu_capacity",
                   text_format("%d\n", cpu % CORES < 8 ? 1024 - cpu : 640));
    assert_placed(root, &all, 2, "{\"cores\":\"fast\",\"cpus\":\"6-7\"}");
    write_list(root, text_format("cpu_core"), "cpus", text_format("0-3,12-15\n"));
    assert_placed(root, &all, 1, "{\"cores\":\"fast\",\"cpus\":\"3\"}");
    assert_placed(root, &all, 6, "{\"cores\":\"fast\",\"cpus\":\"0-3,12-15\"}");
    assert_placed(root, &all, 9, "{\"cores\":\"fast and slow\",\"cpus\":\"0-23\"}");
    unit_remove_folder(root);
}

/* Of a thread that ran on CPU 1 for 60% of the time. The lines are those of /proc/stat. */
static bool is_out_of_cpu(const char *cpu_0, const char *cpu_1)
{
    char *root = unit_make_folder();
    write_list(root, text_format("../../proc"), "stat", text_format("cpu 0\ncpu0 0\ncpu1 0\n"));
    AUTO_CPU_TIMES struct cpu_times cpus = cpu_times_read(root);
    write_list(root, text_format("../../proc"), "stat",
               text_format("cpu 0\ncpu0 %s\ncpu1 %s\nintr 5\n", cpu_0, cpu_1));
    cpu_times_end(&cpus, root);
    unit_remove_folder(root);

    AUTO_FREE struct worker *worker = memory_new(1, sizeof *worker);
    worker->cpu_ns = 600 * NS_PER_MS;
    worker->last_cpu = 1;
    AUTO_STEP_REPORT struct step_report report = step_report_new();
    report.elapsed_ns = NS_PER_S;
    struct step step = {.kind = STEP_LOAD, .load = {.depth = 1, .threads = 1}};
    doubts_flag_load(&step, worker, 0, &cpus, &report);
    return json_array_size(report.flags) > 0;
}

static void interrupts_count_towards_running_out_of_cpu(void **state)
{
    const char *idle = "0 0 0 100 0 0 0 0";
    assert_false(is_out_of_cpu(idle, "10 0 50 20 20 0 0 0"));
    assert_true(is_out_of_cpu(idle, "10 0 50 0 5 25 10 0"));
    assert_true(is_out_of_cpu("0 0 0 5 0 80 15 0", "10 0 50 40 0 0 0 0"));
    /* Here the kernel has counted them in the thread's time already. */
    assert_false(is_out_of_cpu(idle, "5 0 20 40 0 25 10 0"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(threads_get_cores_of_the_drives_node_while_there_are_enough),
        cmocka_unit_test(efficiency_cores_are_used_only_when_the_fast_ones_are_too_few),
        cmocka_unit_test(interrupts_count_towards_running_out_of_cpu),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
