/* Resets, links and sleep. */
#include <fcntl.h>
#include <pthread.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <systemd/sd-bus.h>

#include "agent/drive/guard/sharing.h"
#include "agent/drive/hold.h"
#include "proto/clock.h"
#include "proto/text.h"
#include "tests/unit/drive/jobs.h"

#define SLOT "sys/devices/pci0000:00/0000:01:00.0"
#define NEXT_SLOT "sys/devices/pci0000:00/0000:02:00.0"
#define ABOVE_BOTH "sys/devices/pci0000:00"

static void log_line(const struct tree *tree, const char *line)
{
    AUTO_CLOSE int log =
        open(tree_path(tree, "dev/kmsg").text, O_WRONLY | O_APPEND | O_CREAT, 0600);
    dprintf(log, "%s\n", line);
}

static void assert_spoiled(struct drive *drive, const char *reason, const char *flag)
{
    struct error error;
    json_auto_t *record = json_object();
    assert_int_equal(drive_begin_job(drive, &(struct drive_job){2, 1}, record, &error),
                     DRIVE_SPOILED);
    assert_contains(error.message, reason);
    assert_contains(jobs_text(record).text, flag);
}

static void a_reset_voids_the_job_and_keeps_what_the_kernel_said(void **state)
{
    struct tree *tree = *state;
    struct drive *drive = jobs_start_drives(tree);
    struct error error;
    AUTO_STEP_REPORT struct step_report report = step_report_new();
    log_line(tree, "6,1,1,-;nvme nvme0: 8/0/0 default/read/poll queues");
    tree_write(tree, SLOT "/aer_dev_correctable", "RxErr 2\nTOTAL_ERR_COR 2\n");
    jobs_begin(drive, 1, 0);
    drive_begin_step(drive, STEP_LOAD);
    log_line(tree, "4,2,2,-;nvme nvme1: I/O 9 QID 1 timeout, reset controller");
    log_line(tree, "4,3,3,-;nvme nvme01: I/O 9 QID 1 timeout, reset controller");
    log_line(tree, "12,4,4,-;a script says that nvme0 will reset");
    log_line(tree, "4,5,5,-;nvme 0000:01:00.0: PCIe Bus Error\n DEVICE=+pci:0000:01:00.0");
    assert_ok(drive_check_undisturbed(drive, true, &error), error);

    log_line(tree, "4,6,6,-;nvme nvme0: I/O 5 QID 1 timeout, reset controller");
    tree_write(tree, SLOT "/aer_dev_correctable", "RxErr 9\nTOTAL_ERR_COR 9\n");
    assert_ok(drive_check_undisturbed(drive, false, &error), error);
    assert_false(drive_check_undisturbed(drive, true, &error));
    assert_string_equal(error.message, "the drive's controller was reset during the test");
    drive_end_step(drive, &report, true);
    assert_string_equal(jobs_text(json_object_get(report.facts, "kernel_messages")).text,
                        "[\"nvme 0000:01:00.0: PCIe Bus Error\","
                        "\"nvme nvme0: I/O 5 QID 1 timeout, reset controller\"]");
    assert_int_equal(json_get_count(json_object_get(report.facts, "pcie_errors"), "correctable"),
                     7);
    json_auto_t *end = json_object();
    drive_end_job(drive, false, end);
    assert_contains(jobs_text(end).text, "controller-reset");
    assert_contains(jobs_text(end).text, "New PCIe errors: 7 correctable");

    jobs_begin(drive, 2, 0);
    assert_ok(drive_check_undisturbed(drive, true, &error), error);
    jobs_end(drive);
}

static void a_reset_or_a_sleep_spoils_a_pause(void **state)
{
    struct tree *tree = *state;
    struct drive *drive = jobs_start_drives(tree);
    log_line(tree, "6,1,1,-;Linux version");
    jobs_begin(drive, 1, 0);
    jobs_end(drive);
    log_line(tree, "6,2,2,-;nvme nvme0: 8/0/0 default/read/poll queues");
    assert_spoiled(drive, "reset during the pause", "controller-reset");

    jobs_begin(drive, 1, 0);
    jobs_end(drive);
    drive->incidents.slept_ns -= (int64_t)(20 * NS_PER_MINUTE);
    log_line(tree, "6,3,3,-;nvme nvme0: 8/0/0 default/read/poll queues");
    assert_spoiled(drive, "suspended for 20 min", "\"flags\":[]");
}

static void set_link(const struct tree *tree, const char *folder, const char *which,
                     const char *speed, const char *width)
{
    tree_write(tree, path_format("%s/%s_link_speed", folder, which).text, speed);
    tree_write(tree, path_format("%s/%s_link_width", folder, which).text, width);
}

static struct path flags_with_uplink(const struct tree *tree, struct drive *drive,
                                     const char *speed, const char *width)
{
    set_link(tree, ABOVE_BOTH, "current", speed, width);
    struct path flags = jobs_begin(drive, 1, 0);
    jobs_end(drive);
    return flags;
}

static void a_link_is_slow_by_the_least_bandwidth_on_its_path(void **state)
{
    struct tree *tree = *state;
    struct drive *drive = jobs_start_drives(tree);
    set_link(tree, SLOT, "max", "16.0 GT/s PCIe", "4");
    set_link(tree, SLOT, "current", "16.0 GT/s PCIe", "4");
    assert_string_equal(flags_with_uplink(tree, drive, "8.0 GT/s PCIe", "8").text, "[]");
    assert_string_equal(flags_with_uplink(tree, drive, "Unknown", "0").text, "[]");
    assert_contains(flags_with_uplink(tree, drive, "8.0 GT/s PCIe", "4").text,
                    "ran at PCIe 8 GT/s x4 on its way to the processor (at pci0000:00)");
    set_link(tree, SLOT, "current", "16.0 GT/s PCIe", "2");
    assert_contains(flags_with_uplink(tree, drive, "32.0 GT/s PCIe", "8").text,
                    "ran at PCIe 16 GT/s x2, and the drive can do PCIe 16 GT/s x4");
}

static void refresh_sharing(struct tree *tree, uint64_t now_ns)
{
    LOCK_SET(tree->set);
    sharing_refresh(tree->set, now_ns);
}

/* Both work for a second under a link of 500 MB/s. Gives the first one's flags. */
static struct path share_link(struct tree *tree, unsigned reads_mb, unsigned neighbours_reads_mb,
                              unsigned neighbours_writes_mb)
{
    struct drive *drives[] = {tree_drive(tree, DRIVE), tree_drive(tree, NEIGHBOUR)};
    const unsigned sectors_per_mb = 1953;
    tree_count(tree, "nvme0n1", 0, 0, 0);
    tree_count(tree, "nvme1n1", 0, 0, 0);
    for (size_t i = 0; i < COUNT_OF(drives); i++) {
        jobs_begin(drives[i], 1, 0);
        drive_begin_step(drives[i], STEP_LOAD);
    }
    refresh_sharing(tree, NS_PER_S);
    tree_count(tree, "nvme0n1", reads_mb * sectors_per_mb, 0, 0);
    tree_count(tree, "nvme1n1", neighbours_reads_mb * sectors_per_mb,
               neighbours_writes_mb * sectors_per_mb, 0);
    refresh_sharing(tree, 2 * NS_PER_S);
    struct path flags;
    for (size_t i = COUNT_OF(drives); i-- > 0;) {
        AUTO_STEP_REPORT struct step_report report = step_report_new();
        drive_end_step(drives[i], &report, false);
        jobs_end(drives[i]);
        flags = jobs_text(report.flags);
    }
    return flags;
}

static void drives_that_fill_a_link_together_are_flagged(void **state)
{
    struct tree *tree = *state;
    jobs_start_drives(tree);
    set_link(tree, SLOT, "current", "8.0 GT/s PCIe", "4");
    set_link(tree, NEXT_SLOT, "current", "8.0 GT/s PCIe", "4");
    set_link(tree, ABOVE_BOTH, "current", "5.0 GT/s PCIe", "1");
    assert_contains(share_link(tree, 200, 200, 0).text, "filled 80% of a link that they share");
    assert_null(strstr(share_link(tree, 150, 150, 0).text, "shared-link"));
    assert_null(strstr(share_link(tree, 200, 0, 200).text, "shared-link"));
    assert_null(strstr(share_link(tree, 440, 1, 0).text, "shared-link"));
}

/* Stands in for the system's bus and logind, for one connection. */
struct logind {
    int listener;
    pthread_t thread;
    bool refuses;
    int pipe[2]; /* it gives away the writing end */
    char asked[128];
};

static int answer(sd_bus_message *call, void *context, sd_bus_error *refusal)
{
    struct logind *logind = context;
    const char *what, *who, *why, *mode;
    if (sd_bus_message_is_method_call(call, "org.freedesktop.DBus", "Hello"))
        return sd_bus_reply_method_return(call, "s", ":1.1");
    if (!sd_bus_message_is_method_call(call, "org.freedesktop.login1.Manager", "Inhibit"))
        return 0;
    if (logind->refuses)
        return sd_bus_reply_method_errorf(call, SD_BUS_ERROR_ACCESS_DENIED, "Permission denied");
    if (sd_bus_message_read(call, "ssss", &what, &who, &why, &mode) > 0)
        snprintf(logind->asked, sizeof logind->asked, "%s %s", what, mode);
    return sd_bus_reply_method_return(call, "h", logind->pipe[1]);
}

static void *serve(void *context)
{
    struct logind *logind = context;
    CLEANUP(sd_bus_close_unrefp) sd_bus *bus = NULL;
    int connection = accept(logind->listener, NULL, NULL);
    sd_bus_new(&bus);
    sd_bus_set_fd(bus, connection, connection);
    sd_bus_set_server(bus, true, (sd_id128_t){.bytes = {1}});
    sd_bus_add_filter(bus, NULL, answer, logind);
    sd_bus_start(bus);
    for (int result = 0; result >= 0; result = sd_bus_process(bus, NULL)) {
        if (result == 0)
            sd_bus_wait(bus, 10000);
    }
    return NULL;
}

static void logind_start(struct logind *logind, const struct tree *tree)
{
    struct sockaddr_un address = {AF_UNIX};
    text_copy(address.sun_path, sizeof address.sun_path,
              tree_path(tree, "run/dbus/system_bus_socket").text);
    logind->listener = socket(AF_UNIX, SOCK_STREAM, 0);
    assert_int_equal(bind(logind->listener, (struct sockaddr *)&address, sizeof address), 0);
    assert_int_equal(listen(logind->listener, 1), 0);
    assert_int_equal(pipe2(logind->pipe, O_NONBLOCK), 0);
    assert_int_equal(pthread_create(&logind->thread, NULL, serve, logind), 0);
}

static void logind_stop(struct logind *logind)
{
    pthread_join(logind->thread, NULL);
    close(logind->listener);
    close(logind->pipe[1]);
}

static bool lock_is_held(const struct logind *logind)
{
    char byte;
    return read(logind->pipe[0], &byte, 1) < 0;
}

static void the_bench_is_kept_awake_from_the_first_job_until_no_run_follows(void **state)
{
    struct tree *tree = *state;
    struct drive *drive = jobs_start_drives(tree);
    struct logind logind = {0};
    logind_start(&logind, tree);
    jobs_begin(drive, 1, 0);
    logind_stop(&logind);
    assert_string_equal(logind.asked, "sleep:idle:handle-lid-switch block");
    jobs_end(drive);
    assert_true(lock_is_held(&logind));
    jobs_begin(drive, 2, 1);
    json_auto_t *record = json_object();
    drive_end_job(drive, true, record);
    tree_refresh(tree);
    assert_true(lock_is_held(&logind));
    LOCK_SET(tree->set);
    hold_let_bench_sleep(drive, clock_boot_ns() + 2 * NS_PER_MINUTE);
    assert_false(lock_is_held(&logind));
}

static void the_doctor_says_if_it_cannot_be(void **state)
{
    struct tree *tree = *state;
    struct logind logind = {.refuses = true};
    char refused[4096] = {0}, without_logind[4096] = {0};
    FILE *out = fmemopen(without_logind, sizeof without_logind, "w");
    drive_print_doctor(tree->root, out);
    fclose(out);
    assert_null(strstr(without_logind, "awake"));
    assert_contains(without_logind, "a controller reset would go unnoticed");

    logind_start(&logind, tree);
    out = fmemopen(refused, sizeof refused, "w");
    drive_print_doctor(tree->root, out);
    fclose(out);
    logind_stop(&logind);
    assert_contains(refused,
                    "cannot be kept awake during runs (logind refused: Permission denied)");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TREE_TEST(a_reset_voids_the_job_and_keeps_what_the_kernel_said),
        TREE_TEST(a_reset_or_a_sleep_spoils_a_pause),
        TREE_TEST(a_link_is_slow_by_the_least_bandwidth_on_its_path),
        TREE_TEST(drives_that_fill_a_link_together_are_flagged),
        TREE_TEST(the_bench_is_kept_awake_from_the_first_job_until_no_run_follows),
        TREE_TEST(the_doctor_says_if_it_cannot_be),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
