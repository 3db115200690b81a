/* No emulated drive has a sanitize or the security feature set, so here the ioctl is the drive. */
#include <errno.h>
#include <scsi/sg.h>
#include <string.h>
#include <sys/ioctl.h>

#include "proto/text.h"
#include "proto/units.h"
#include "tests/unit/drive/jobs.h"

#define PORT "sys/devices/pci0000:00/0000:00:17.0/ata1"
#define DEVICE PORT "/host0/target0:0:0/0:0:0:0"

enum { SUPPORTED = 1, ENABLED = 2, LOCKED = 4, FROZEN = 8 };
enum { CAN_BLOCK_ERASE = 0x9000, SUCCEEDED = 0x80, RUNNING = 0x40, SANITIZE_FROZEN = 0x20 };

static struct {
    uint16_t sanitize_abilities, security;
    uint8_t sanitize_state, last_opcode;
    char password[32];
    bool erase_fails, loses_power_in_erase, is_off;
    unsigned erasures;
} fake;

static bool sanitize(const uint8_t *command)
{
    static const uint8_t block_erase_key[] = {0x42, 0x72, 0, 0x45, 0, 0x6b};
    if (command[4] == 0x12 && memcmp(command + 7, block_erase_key, sizeof block_erase_key) == 0) {
        fake.sanitize_state = RUNNING;
        return true;
    }
    if (fake.sanitize_state == RUNNING) {
        fake.sanitize_state = SUCCEEDED;
        fake.erasures++;
    }
    return command[4] == 0;
}

static bool erase_unit(void)
{
    fake.is_off = fake.loses_power_in_erase;
    if (fake.last_opcode != 0xf3 || fake.erase_fails || fake.is_off)
        return false;
    fake.erasures++;
    fake.security = SUPPORTED;
    return true;
}

static bool use_password(uint8_t opcode, const char *password)
{
    if (opcode == 0xf1) {
        memcpy(fake.password, password, sizeof fake.password);
        fake.security |= ENABLED;
        return true;
    }
    if (memcmp(fake.password, password, sizeof fake.password) != 0)
        return false;
    if (opcode == 0xf4)
        return erase_unit();
    if (opcode == 0xf6 && (fake.security & LOCKED))
        return false;
    fake.security &= opcode == 0xf2 ? ~LOCKED : ~ENABLED;
    return true;
}

static bool execute(const uint8_t *command, uint16_t *words)
{
    switch (command[14]) {
    case 0xec:
        words[59] = fake.sanitize_abilities;
        words[128] = fake.security;
        return true;
    case 0xb4:
        return sanitize(command);
    case 0xf3:
        return true;
    default:
        return use_password(command[14], (const char *)(words + 1));
    }
}

int ioctl(int fd, unsigned long request, ...)
{
    va_list arguments;
    va_start(arguments, request);
    struct sg_io_hdr *io = va_arg(arguments, void *);
    va_end(arguments);
    errno = ENOTTY;
    if (request != SG_IO || fake.is_off)
        return -1;
    bool done = execute(io->cmdp, io->dxferp);
    bool wants_registers = io->cmdp[2] & 0x20;
    fake.last_opcode = io->cmdp[14];
    io->status = done && !wants_registers ? 0 : 2;
    const uint8_t sense[] = {
        0x72, [8] = 0x09, [12] = fake.sanitize_state, [21] = done ? 0x50 : 0x51};
    memcpy(io->sbp, sense, sizeof sense);
    return 0;
}

static void plug_sata(struct tree *tree, uint16_t sanitize_abilities, uint16_t security)
{
    static const char *const files[][2] = {
        {PORT "/ata_port/ata1/port_no", "1"},
        {DEVICE "/scsi_disk/0:0:0:0/cache_type", "write through"},
        {DEVICE "/vendor", "ATA"},
        {DEVICE "/block/sda/size", "16384"},
        {DEVICE "/block/sda/dev", "8:0"}};
    for (size_t i = 0; i < COUNT_OF(files); i++)
        tree_write(tree, files[i][0], files[i][1]);
    tree_write_at(tree, DEVICE "/vpd_pg89", 571, "", 1);
    tree_link(tree, DEVICE "/block/sda/device", DEVICE);
    tree_link(tree, "sys/block/sda", DEVICE "/block/sda");
    tree_write_at(tree, "dev/sda", 8 * MIB - 1, "", 1);
    memset(&fake, 0, sizeof fake);
    fake.sanitize_abilities = sanitize_abilities;
    fake.security = security;
    tree->drives[0] = "/dev/sda";
    tree_start(tree);
}

/* Gives the step's facts, or why it failed. */
static struct path purge(struct tree *tree)
{
    AUTO_STEP_REPORT struct step_report report = step_report_new();
    struct drive *drive = tree_drive(tree, "/dev/sda");
    struct error error;
    jobs_begin(drive, 1, 0);
    enum drive_purge outcome = drive_purge(drive, &report, &error);
    jobs_end(drive);
    return outcome == DRIVE_PURGE_FAILED ? path_format("%s", error.message)
                                         : jobs_text(report.facts);
}

static void a_sanitize_is_preferred_and_awaited(void **state)
{
    plug_sata(*state, CAN_BLOCK_ERASE, SUPPORTED | FROZEN);
    assert_string_equal(purge(*state).text, "{\"method\":\"ata-sanitize\"}");
    assert_int_equal(fake.erasures, 1);
    assert_string_equal(fake.password, "");
}

static void otherwise_the_security_erase_is_used(void **state)
{
    plug_sata(*state, CAN_BLOCK_ERASE, SUPPORTED);
    fake.sanitize_state = SANITIZE_FROZEN;
    assert_string_equal(purge(*state).text, "{\"method\":\"ata-security-erase\"}");
    assert_int_equal(fake.erasures, 1);
    assert_int_equal(fake.security, SUPPORTED);
}

static void a_frozen_drive_or_one_with_a_password_is_left_to_a_discard(void **state)
{
    plug_sata(*state, 0, SUPPORTED | FROZEN);
    assert_contains(purge(*state).text, "\"discard\",\"method_reason\":\"the board's firmware has");
    fake.security = SUPPORTED | ENABLED;
    assert_contains(purge(*state).text, "\"discard\",\"method_reason\":\"the drive has a password");
    assert_int_equal(fake.last_opcode, 0xec);
}

static void no_password_outlasts_a_failed_erase_or_a_loss_of_power(void **state)
{
    struct tree *tree = *state;
    plug_sata(tree, 0, SUPPORTED);
    fake.erase_fails = true;
    assert_contains(purge(tree).text, "the security erase failed");
    assert_int_equal(fake.security, SUPPORTED);

    fake.loses_power_in_erase = true;
    assert_contains(purge(tree).text, "the password \"ssdlab\" of a purge cannot be removed");
    fake.is_off = false;
    fake.security |= LOCKED;
    tree_start(tree);
    assert_int_equal(fake.security, SUPPORTED);
    assert_string_equal(tree_verdict(tree, "/dev/sda"), "ready");
}

static void a_drive_without_a_volatile_cache_is_not_flagged(void **state)
{
    struct tree *tree = *state;
    AUTO_STEP_REPORT struct step_report report = step_report_new();
    plug_sata(tree, 0, 0);
    struct drive *drive = tree_drive(tree, "/dev/sda");
    jobs_begin(drive, 1, 0);
    drive_set_write_cache(drive, true, &report);
    jobs_end(drive);
    assert_string_equal(jobs_text(report.flags).text, "[]");
    assert_string_equal(jobs_text(report.facts).text,
                        "{\"has_volatile_cache\":false,\"write_cache\":false}");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TREE_TEST(a_sanitize_is_preferred_and_awaited),
        TREE_TEST(otherwise_the_security_erase_is_used),
        TREE_TEST(a_frozen_drive_or_one_with_a_password_is_left_to_a_discard),
        TREE_TEST(no_password_outlasts_a_failed_erase_or_a_loss_of_power),
        TREE_TEST(a_drive_without_a_volatile_cache_is_not_flagged),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
