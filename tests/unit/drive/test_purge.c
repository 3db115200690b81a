/* No emulated drive erases its other namespaces or lacks a format, so here the ioctl is the drive.
 */
#include <libnvme.h>
#include <string.h>

#include "agent/drive/control/nvme.h"
#include "tests/unit/unit.h"

static struct {
    struct nvme_id_ctrl controller;
    struct nvme_id_ns namespace;
    struct nvme_ns_list active, allocated;
    struct nvme_smart_log log;
    unsigned commands;
    int format_status;
    unsigned formats;
    struct nvme_passthru_cmd format;
} fake;

static const void *identify_data(uint32_t structure)
{
    switch (structure) {
    case NVME_IDENTIFY_CNS_CTRL:
        return &fake.controller;
    case NVME_IDENTIFY_CNS_NS:
        return &fake.namespace;
    case NVME_IDENTIFY_CNS_NS_ACTIVE_LIST:
        return &fake.active;
    default:
        return &fake.allocated;
    }
}

int ioctl(int fd, unsigned long request, ...)
{
    va_list arguments;
    va_start(arguments, request);
    const struct nvme_passthru_cmd *command = va_arg(arguments, void *);
    va_end(arguments);
    assert_int_equal(request, NVME_IOCTL_ADMIN_CMD);
    fake.commands++;
    if (command->opcode == nvme_admin_get_log_page) {
        memcpy((void *)(uintptr_t)command->addr, &fake.log, command->data_len);
        return 0;
    }
    if (command->opcode == nvme_admin_format_nvm) {
        fake.format = *command;
        fake.formats++;
        return fake.format_status;
    }
    memcpy((void *)(uintptr_t)command->addr, identify_data(command->cdw10 & 0xff),
           command->data_len);
    return 0;
}

static int set_up(void **state)
{
    memset(&fake, 0, sizeof fake);
    fake.controller.oacs = NVME_CTRL_OACS_FORMAT | NVME_CTRL_OACS_NS_MGMT;
    fake.controller.nn = 32;
    fake.active.ns[0] = fake.allocated.ns[0] = 2;
    return 0;
}

static enum drive_purge purge(struct error *error)
{
    static const struct disk disk = {.namespace_id = 2};
    return nvme_purge(-1, &disk, error);
}

static void the_format_is_a_secure_erase_of_one_namespace_as_it_is(void **state)
{
    struct error error;
    fake.namespace.flbas = 3;
    fake.active.ns[1] = fake.allocated.ns[1] = 5;
    assert_int_equal(purge(&error), DRIVE_PURGED);
    assert_int_equal(fake.format.nsid, 2);
    assert_int_equal(fake.format.cdw10, 1 << 9 | 3);
}

static void it_is_refused_if_another_namespace_would_go_even_a_detached_one(void **state)
{
    struct error error;
    const uint8_t scopes[] = {NVME_CTRL_FNA_FMT_ALL_NAMESPACES, NVME_CTRL_FNA_SEC_ALL_NAMESPACES};
    fake.allocated.ns[1] = 5;
    for (size_t i = 0; i < COUNT_OF(scopes); i++) {
        fake.controller.fna = scopes[i];
        assert_int_equal(purge(&error), DRIVE_PURGE_FAILED);
        assert_contains(error.message, "other namespaces");
    }
    assert_int_equal(fake.formats, 0);
    fake.allocated.ns[1] = 0;
    assert_int_equal(purge(&error), DRIVE_PURGED);
}

static void a_drive_that_cannot_or_will_not_format_is_left_to_a_discard(void **state)
{
    struct error error;
    fake.format_status = NVME_SC_ACCESS_DENIED | NVME_SCT_MEDIA << NVME_SCT_SHIFT;
    assert_int_equal(purge(&error), DRIVE_PURGE_UNSUPPORTED);
    assert_contains(error.message, "Access Denied");
    fake.controller.oacs = 0;
    assert_int_equal(purge(&error), DRIVE_PURGE_UNSUPPORTED);
    assert_int_equal(fake.formats, 1);
}

static void all_sensors_and_the_thermal_counters_come_from_one_command(void **state)
{
    struct drive_heat heat;
    fake.log = (struct nvme_smart_log){.temperature = {315 % 256, 315 / 256},
                                       .temp_sensor = {0, 0xffff, 333},
                                       .thm_temp1_trans_count = 4};
    assert_true(nvme_read_heat(-1, &heat));
    assert_int_equal(fake.commands, 1);
    assert_int_equal(heat.sensor_count, 2);
    assert_int_equal(heat.centi_c[0], 4185);
    assert_int_equal(heat.centi_c[1], 5985);
    assert_int_equal(heat.throttle_count, 4);
}

static void a_drive_says_whether_it_has_a_volatile_cache(void **state)
{
    fake.controller.vwc = 0x6;
    assert_true(nvme_lacks_write_cache(-1));
    fake.controller.vwc = 0x7;
    assert_false(nvme_lacks_write_cache(-1));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(the_format_is_a_secure_erase_of_one_namespace_as_it_is, set_up),
        cmocka_unit_test_setup(it_is_refused_if_another_namespace_would_go_even_a_detached_one,
                               set_up),
        cmocka_unit_test_setup(a_drive_that_cannot_or_will_not_format_is_left_to_a_discard, set_up),
        cmocka_unit_test_setup(all_sensors_and_the_thermal_counters_come_from_one_command, set_up),
        cmocka_unit_test_setup(a_drive_says_whether_it_has_a_volatile_cache, set_up),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
