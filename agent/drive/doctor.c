#include <fcntl.h>
#include <inttypes.h>
#include <string.h>

#include "agent/drive/control/scsi.h"
#include "agent/drive/drive.h"
#include "agent/drive/guard/usage.h"
#include "agent/drive/identity/facts.h"
#include "agent/drive/identity/scan.h"
#include "agent/drive/kernel/counters.h"
#include "agent/drive/kernel/inhibitor.h"
#include "agent/drive/kernel/link.h"
#include "agent/drive/kernel/messages.h"
#include "agent/drive/kernel/programs.h"
#include "agent/drive/kernel/sensors.h"
#include "proto/text.h"
#include "proto/units.h"

/* What the built-in suites ask for. */
enum { USUAL_DEPTH = 32, USUAL_LARGEST_BYTES = 1 << 20 };

struct doctor {
    const char *root;
    FILE *out;
    size_t findings;
};

static void report(struct doctor *doctor, const char *subject, const char *finding, const char *fix)
{
    fprintf(doctor->out, "%s: %s\n    Fix: %s\n", subject, finding, fix);
    doctor->findings++;
}

/* A setting that skews results unless it is one of the sound values, or absent. */
static const struct {
    const char *file;
    const char *sound[4];
    const char *finding; /* %s is its value */
    const char *fix;
} settings[] = {
    {"sys/devices/system/cpu/cpu0/cpufreq/scaling_governor",
     {"performance"},
     "the CPU governor is %s, which adds latency at low queue depths.",
     "echo performance | tee /sys/devices/system/cpu/cpu*/cpufreq/scaling_governor"},
    {"sys/module/pcie_aspm/parameters/policy",
     {"performance", "default"},
     "the PCIe power policy is %s, so links sleep between requests.",
     "echo performance > /sys/module/pcie_aspm/parameters/policy"},
    {"sys/devices/system/clocksource/clocksource0/current_clocksource",
     {"tsc", "arch_sys_counter", "kvm-clock"},
     "the clock source is %s, which is slow to read and inflates latencies.",
     "see why the kernel gave up the TSC (dmesg | grep -i tsc), and update the board's firmware"},
    {"proc/sys/kernel/io_uring_disabled",
     {"0", "1"},
     "io_uring is turned off (kernel.io_uring_disabled is %s), so no load can run.",
     "sysctl kernel.io_uring_disabled=0"},
};

static void check_settings(struct doctor *doctor)
{
    for (size_t i = 0; i < COUNT_OF(settings); i++) {
        struct attribute value = sysfs_choice(doctor->root, settings[i].file);
        if (value.text[0] != '\0' && text_find_word(settings[i].sound, value.text) < 0)
            report(doctor, "Bench", path_format(settings[i].finding, value.text).text,
                   settings[i].fix);
    }
}

static bool is_running(const char *root, const char *program)
{
    AUTO_GLOB glob_t processes = path_find(root, "proc/[0-9]*");
    for (size_t i = 0; i < processes.gl_pathc; i++) {
        if (text_equal(sysfs_text(processes.gl_pathv[i], "comm").text, program))
            return true;
    }
    return false;
}

static void check_services(struct doctor *doctor)
{
    if (is_running(doctor->root, "smartd"))
        report(doctor, "Bench", "smartd is running, and wakes drives during their pauses.",
               "systemctl disable --now smartmontools");
    if (is_running(doctor->root, "udisksd"))
        report(doctor, "Bench", "udisks is running: it polls drives, and may mount them.",
               "systemctl mask --now udisks2");
    if (path_exists(doctor->root, "etc/systemd/system/timers.target.wants/fstrim.timer"))
        report(doctor, "Bench", "fstrim.timer is on, and its weekly run may fall into a test.",
               "systemctl disable --now fstrim.timer");
    if (program_find("smartctl").text[0] == '\0')
        report(doctor, "Bench", "smartctl is missing, so runs will have no SMART data.",
               "apt install smartmontools");
}

static void check_sleep(struct doctor *doctor)
{
    struct error error;
    AUTO_CLOSE int lock = inhibitor_take(doctor->root, "A check of the bench", &error);
    if (lock < 0 && error.kind != ERROR_NOT_FOUND)
        report(doctor, "Bench",
               path_format("it cannot be kept awake during runs (%s), and a test in which it "
                           "sleeps is repeated.",
                           error.message)
                   .text,
               "run the agent as root, or systemctl mask sleep.target");
}

static void check_log(struct doctor *doctor)
{
    if (!messages_can_be_read(doctor->root))
        report(doctor, "Bench",
               "the kernel's log cannot be read, so a controller reset would go unnoticed.",
               "run the agent as root, with CAP_SYSLOG");
}

static void check_processor(struct doctor *doctor)
{
    AUTO_GLOB glob_t processors = path_find(doctor->root, "sys/devices/system/cpu/cpu[0-9]*");
    struct attribute load = sysfs_text(doctor->root, "proc/loadavg");
    if (strtod(load.text, NULL) > (double)processors.gl_pathc / 2)
        report(doctor, "Bench",
               "over half of the processors are busy, and load threads need theirs.",
               "stop other work on this machine");
    const char *meltdown = "sys/devices/system/cpu/vulnerabilities/meltdown";
    if (strstr(sysfs_text(doctor->root, meltdown).text, "PTI") != NULL)
        report(doctor, "Bench", "the Meltdown mitigation makes every small request slower.",
               "compare only with benches that have it too; each run records it");
}

/* The agent turns on a USB bridge's UNMAP itself. */
static bool can_discard(const struct disk *disk)
{
    if (disk->can_discard || disk->interface != DISK_USB)
        return disk->can_discard;
    AUTO_CLOSE int descriptor = open(disk->node.text, O_RDONLY | O_CLOEXEC);
    return scsi_read_unmap_bytes(descriptor, disk->sector_bytes) > 0;
}

static void check_limits(struct doctor *doctor, const struct disk *disk, const char *path)
{
    struct queue_limits limits = queues_read_limits(disk);
    AUTO_GLOB glob_t queues = queues_find(disk);
    if (queues.gl_pathc == 0)
        return;
    struct path owner = path_resolve(path_format("%s/..", queues.gl_pathv[0]).text);
    struct path queue = path_format("/sys/block/%s/queue", path_last_part(owner.text));
    if (limits.scheduler.text[0] != '\0' && !text_equal(limits.scheduler.text, "none"))
        report(doctor, path,
               path_format("the I/O scheduler %s reorders requests.", limits.scheduler.text).text,
               path_format("echo none > %s/scheduler", queue.text).text);
    if (limits.places > 0 && limits.places < USUAL_DEPTH - 1 && limits.device_places != 1)
        report(
            doctor, path,
            path_format("its queue holds %" PRIu64 " requests, so deeper loads are flagged.",
                        limits.places)
                .text,
            path_format("echo %d > %s/nr_requests, if its adapter allows", USUAL_DEPTH, queue.text)
                .text);
    if (limits.hardware_request_bytes > 0 && limits.hardware_request_bytes < USUAL_LARGEST_BYTES)
        report(
            doctor, path,
            path_format("requests above %s are split, and such loads are flagged.",
                        units_format_size((double)limits.hardware_request_bytes, UNITS_BINARY).text)
                .text,
            "none if it is the drive's own limit; otherwise use another adapter, or iommu=pt");
    if (!counters_are_kept(disk))
        report(doctor, path, "its I/O is not counted, which only an agent that is root can mend.",
               path_format("echo 1 > %s/iostats", queue.text).text);
}

static void check_queue(struct doctor *doctor, const struct disk *disk, const char *path)
{
    check_limits(doctor, disk, path);
    if (!can_discard(disk))
        report(doctor, path, "it takes no discards, so only nonstandard runs are possible.",
               disk->interface == DISK_USB
                   ? "connect it directly, or through a USB bridge that offers UNMAP"
                   : "connect it directly, not through a RAID controller");
    if (disk->interface == DISK_SATA && sysfs_count(disk->controller.text, "queue_depth") == 1)
        report(doctor, path, "it takes one request at a time, so deep queues show nothing.",
               "set the SATA controller to AHCI in the board's firmware");
}

static void check_disk(struct doctor *doctor, const struct disk *disk)
{
    const char *path = disk->node.text + strlen(doctor->root);
    struct link link = link_read(disk);
    if (link.is_slow)
        report(
            doctor, path,
            path_format("its link runs at %s, and it can do %s.", link.narrowest, link.best).text,
            "use a faster slot or port, or another cable");
    check_queue(doctor, disk, path);
    struct attribute policy = facts_sata_power_policy(disk);
    if (policy.text[0] != '\0' && !text_equal(policy.text, "max_performance"))
        report(doctor, path, path_format("its link saves power (%s).", policy.text).text,
               "echo max_performance | tee /sys/class/scsi_host/*/link_power_management_policy");
    if (sensors_find(disk).text[0] == '\0')
        report(doctor, path, "it shows no temperature, so thermal tests will be skipped.",
               disk->interface == DISK_NVME ? "use a kernel built with CONFIG_NVME_HWMON"
                                            : "modprobe drivetemp");
}

size_t drive_print_doctor(const char *root, FILE *out)
{
    struct doctor doctor = {root != NULL ? root : "", out, 0};
    check_settings(&doctor);
    check_services(&doctor);
    check_sleep(&doctor);
    check_log(&doctor);
    check_processor(&doctor);
    AUTO_DISK_LIST struct disk_list disks = disk_scan(doctor.root);
    for (size_t i = 0; i < disks.count; i++) {
        struct error in_use;
        if (disk_is_physical(&disks.items[i]) &&
            usage_check(doctor.root, NULL, &disks, &disks.items[i], &in_use))
            check_disk(&doctor, &disks.items[i]);
    }
    if (doctor.findings == 0)
        fputs("Nothing was found that would skew results.\n", out);
    return doctor.findings;
}
