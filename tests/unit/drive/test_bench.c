#include <math.h>
#include <string.h>

#include "agent/drive/control/health.h"
#include "agent/drive/control/ocp.h"
#include "tests/unit/drive/tree.h"

static void the_list_gives_each_disk_its_verdict(void **state)
{
    struct tree *tree = *state;
    struct error error;
    char text[4096] = {0};
    tree_plug_nvme(tree, 0, 1, "BLANK");
    tree_plug_nvme(tree, 1, 2, "FULL");
    tree_plug_nvme(tree, 2, 3, "SYSTEM");
    tree_make_swap(tree, "dev/nvme1n1", "a\033[2Jb");
    tree_write(tree, "proc/self/mountinfo", "21 1 259:2 / / rw - ext4 /dev/root rw\n");
    FILE *out = fmemopen(text, sizeof text, "w");
    assert_ok(drive_print_list(tree->root, NULL, false, out, &error), error);
    fclose(out);
    assert_contains(text, "serial BLANK at pci-0000:01:00.0-nvme-1\n    Can be used.\n");
    assert_contains(text, "Only with --erase: it holds data (swap, labelled \"a?[2Jb\").\n");
    assert_contains(text, "Cannot be used: it is mounted at /.\n");
}

static void the_doctor_names_what_skews_and_its_fix(void **state)
{
    struct tree *tree = *state;
    char text[4096] = {0};
    tree_plug_nvme(tree, 0, 1, "SERIAL1");
    tree_write(tree, "sys/block/nvme0n1/queue/scheduler", "none [bfq]\n");
    tree_write(tree, "sys/devices/system/cpu/cpu0/cpufreq/scaling_governor", "powersave\n");
    tree_write(tree, "sys/module/pcie_aspm/parameters/policy", "default [performance] powersave\n");
    tree_write(tree, "proc/412/comm", "smartd\n");
    FILE *out = fmemopen(text, sizeof text, "w");
    assert_true(drive_print_doctor(tree->root, out) >= 3);
    fclose(out);
    assert_contains(text, "the CPU governor is powersave");
    assert_contains(text, "smartd is running");
    assert_contains(text, "Fix: echo none > /sys/block/nvme0n1/queue/scheduler");
    assert_null(strstr(text, "PCIe power policy"));
}

static void the_bench_is_described_as_far_as_it_is_known(void **state)
{
    struct tree *tree = *state;
    tree_write(tree, "proc/cpuinfo", "model\t\t: 158\nmodel name\t: Made Up CPU @ 3GHz\n");
    tree_write(tree, "proc/meminfo", "MemTotal:       2048 kB\n");
    tree_write(tree, "sys/devices/system/cpu/vulnerabilities/meltdown", "Mitigation: PTI\n");
    json_auto_t *facts = bench_facts(tree->root);
    assert_string_equal(json_get_text(facts, "cpu"), "Made Up CPU @ 3GHz");
    assert_int_equal(json_get_count(facts, "memory_bytes"), 2097152);
    assert_string_equal(json_get_text(json_object_get(facts, "mitigations"), "meltdown"),
                        "Mitigation: PTI");
    assert_null(json_object_get(facts, "board"));
}

static void an_arm_processor_is_named_from_its_numbers(void **state)
{
    struct tree *tree = *state;
    tree_write(tree, "proc/cpuinfo",
               "processor\t: 0\nBogoMIPS\t: 50.00\nCPU implementer\t: 0x41\nCPU part\t: 0xd0c\n\n");
    tree_write(tree, "sys/devices/system/cpu/possible", "0\n");
    tree_write(tree, "sys/devices/system/cpu/present", "0\n");
    tree_write(tree, "sys/devices/system/cpu/online", "0\n");
    tree_write(tree, "proc/device-tree/model", "Made Up Board");
    tree_write(tree, "sys/kernel/iommu_groups/0/type", "DMA-FQ\n");
    json_auto_t *facts = bench_facts(tree->root);
    assert_string_equal(json_get_text_or_empty(facts, "cpu"), "Neoverse-N1");
    assert_string_equal(json_get_text(facts, "board"), "Made Up Board");
    assert_string_equal(json_get_text(facts, "iommu"), "translated, lazy");
}

static json_t *parse(const char *text)
{
    return health_parse(text, strlen(text));
}

static void health_survives_findings_huge_counters_and_bad_text(void **state)
{
    json_auto_t *health =
        parse("{\"smartctl\": {\"exit_status\": 8}, \"model_name\": \"\xff\","
              " \"smart_status\": {\"passed\": false}, \"nvme_smart_health_information_log\":"
              " {\"data_units_written\": 3, \"host_reads\": 99999999999999999999999},"
              " \"ata_smart_attributes\": {\"table\": [{\"id\": 194, \"name\": \"Temperature\","
              " \"raw\": {\"value\": 90194313247, \"string\": \"31 (Min/Max 21/40)\"}}]}}");
    const json_t *values = json_object_get(health, "values");
    assert_true(json_get_number(values, "written_bytes") == 1536000);
    assert_true(json_get_number(values, "smart_passed") == 0);
    assert_true(json_get_number(values, "ata_194_Temperature") == 31);
    assert_null(json_object_get(values, "read_bytes"));
}

static json_t *parse_attributes(bool known, const char *rows)
{
    AUTO_FREE char *text =
        text_format("{\"smartctl\": {\"exit_status\": 0}, \"in_smartctl_database\": %s,"
                    " \"logical_block_size\": 512, \"ata_smart_attributes\": {\"table\": [%s]}}",
                    known ? "true" : "false", rows);
    json_auto_t *health = parse(text);
    return json_incref(json_object_get(health, "values"));
}

#define ATTRIBUTE(id, name, value, raw)                                                            \
    "{\"id\": " #id ", \"name\": \"" name "\", \"value\": " #value                                 \
    ", \"raw\": {\"string\": \"" raw "\"}}"

static void attributes_get_their_meaning_only_for_models_that_smartctl_knows(void **state)
{
    static const char rows[] = ATTRIBUTE(241, "Total_LBAs_Written", 99, "1000") "," ATTRIBUTE(
        243, "NAND_Writes_32MiB", 100,
        "3") "," ATTRIBUTE(177, "Wear_Leveling_Count", 93,
                           "141") "," ATTRIBUTE(232, "Available_Reservd_Space", 253,
                                                "0") "," ATTRIBUTE(187, "Reported_Uncorrect", 100,
                                                                   "2");
    json_auto_t *known = parse_attributes(true, rows);
    assert_true(json_get_number(known, "written_bytes") == 512000);
    assert_true(json_get_number(known, "flash_written_bytes") == 96 << 20);
    assert_true(json_get_number(known, "percent_used") == 7);
    assert_true(json_get_number(known, "media_errors") == 2);
    assert_null(json_object_get(known, "spare_percent"));
    json_auto_t *unknown = parse_attributes(false, rows);
    assert_true(json_get_number(unknown, "ata_241_Total_LBAs_Written") == 1000);
    assert_null(json_object_get(unknown, "written_bytes"));
}

static void flash_writes_are_taken_only_from_a_log_with_the_ocp_mark(void **state)
{
    uint8_t log[OCP_LOG_BYTES] = {0x10, 0x02, [8] = 0x01};
    assert_true(isnan(ocp_parse_flash_written_bytes(log)));
    const uint64_t mark[] = {htole64(0xa4f2bfea2810afc5), htole64(0xafd514c97c6f4f9c)};
    memcpy(log + 496, mark, sizeof mark);
    assert_true(ocp_parse_flash_written_bytes(log) == 0x1p64);
    log[8] = 0;
    assert_true(ocp_parse_flash_written_bytes(log) == 0x210);
}

static void health_without_data_has_a_reason(void **state)
{
    json_auto_t *refused = parse("{\"smartctl\": {\"exit_status\": 1, \"messages\": [{\"string\":"
                                 " \"Unknown USB bridge\"}]}}");
    json_auto_t *garbled = parse("Segmentation fault");
    assert_contains(json_get_text(refused, "reason"), "Unknown USB bridge");
    assert_contains(json_get_text(garbled, "reason"), "could not be read");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TREE_TEST(the_list_gives_each_disk_its_verdict),
        TREE_TEST(the_doctor_names_what_skews_and_its_fix),
        TREE_TEST(the_bench_is_described_as_far_as_it_is_known),
        TREE_TEST(an_arm_processor_is_named_from_its_numbers),
        cmocka_unit_test(health_survives_findings_huge_counters_and_bad_text),
        cmocka_unit_test(attributes_get_their_meaning_only_for_models_that_smartctl_knows),
        cmocka_unit_test(flash_writes_are_taken_only_from_a_log_with_the_ocp_mark),
        cmocka_unit_test(health_without_data_has_a_reason),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
