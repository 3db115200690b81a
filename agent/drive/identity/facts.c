#include "agent/drive/identity/facts.h"

#include <linux/capability.h>
#include <string.h>
#include <sys/syscall.h>

#include "agent/drive/drive.h"
#include "agent/drive/kernel/link.h"
#include "agent/drive/kernel/programs.h"
#include "agent/drive/kernel/sensors.h"
#include "proto/text.h"
#include "proto/units.h"

static void set_if_known(json_t *facts, const char *key, const char *text)
{
    if (text[0] != '\0')
        json_set_text(facts, key, text);
}

json_t *facts_identity(const struct disk *disk)
{
    json_t *facts = json_object();
    json_set_text(facts, "model", disk->model.text);
    json_set_text(facts, "serial", disk->serial.text);
    json_set_text(facts, "firmware", disk->firmware.text);
    json_set_text(facts, "interface", disk_interface_names[disk->interface]);
    return facts;
}

int facts_numa_node(const struct disk *disk)
{
    struct path device = sysfs_ancestor_with(disk->controller.text, "numa_node");
    return device.text[0] == '\0'
               ? -1
               : (int)strtol(sysfs_text(device.text, "numa_node").text, NULL, 10);
}

struct attribute facts_sata_power_policy(const struct disk *disk)
{
    struct path host = sysfs_ancestor_with(disk->controller.text, "scsi_host");
    return sysfs_text(path_format("%s/scsi_host/%s", host.text, path_last_part(host.text)).text,
                      "link_power_management_policy");
}

static struct path driver_of(const struct disk *disk)
{
    /* Above a SCSI disk's own "sd" is the driver of the adapter, which is the one that matters. */
    struct path host = sysfs_ancestor_with(disk->controller.text, "scsi_host");
    struct path device =
        sysfs_ancestor_with(host.text[0] != '\0' ? host.text : disk->controller.text, "driver");
    if (device.text[0] == '\0')
        return device;
    struct path driver = path_resolve(path_format("%s/driver", device.text).text);
    return path_format("%s", path_last_part(driver.text));
}

json_t *facts_of_disk(const struct disk *disk)
{
    json_t *facts = json_object();
    bool is_backed = disk->interface == DISK_FILE || disk->interface == DISK_LOOP;
    set_if_known(facts, is_backed ? "backing_file" : "port", disk->port.text);
    if (disk->interface == DISK_FILE)
        return facts;
    if (disk->interface == DISK_NVME)
        json_set_count(facts, "namespace", disk->namespace_id);
    struct link link = link_read(disk);
    set_if_known(facts, "driver", driver_of(disk).text);
    set_if_known(facts, "link", link.now);
    set_if_known(facts, "best_link", disk->interface == DISK_USB ? "" : link.best);
    set_if_known(facts, "scheduler", sysfs_choice(disk->folder.text, "queue/scheduler").text);
    set_if_known(facts, "write_cache", sysfs_text(disk->folder.text, "queue/write_cache").text);
    set_if_known(facts, "link_power_policy", facts_sata_power_policy(disk).text);
    if (disk->interface == DISK_NVME) {
        set_if_known(facts, "apst_latency_limit_us",
                     sysfs_text(disk->controller.text, "power/pm_qos_latency_tolerance_us").text);
        set_if_known(facts, "aspm_l1",
                     sysfs_text(disk->controller.text, "device/link/l1_aspm").text);
    }
    return facts;
}

static bool may_mount(void)
{
    struct __user_cap_header_struct header = {.version = _LINUX_CAPABILITY_VERSION_3};
    struct __user_cap_data_struct sets[_LINUX_CAPABILITY_U32S_3] = {0};
    return syscall(SYS_capget, &header, sets) == 0 &&
           (sets[0].effective & CAP_TO_MASK(CAP_SYS_ADMIN)) != 0;
}

static bool kernel_mounts(const char *root, const char *type)
{
    char known[4096] = {0};
    sysfs_bytes(root, "proc/filesystems", known, sizeof known - 1);
    struct path module = path_format("lib/modules/%s/kernel/fs/%s",
                                     sysfs_text(root, "proc/sys/kernel/osrelease").text, type);
    return strstr(known, path_format("\t%s\n", type).text) != NULL ||
           path_exists(root, module.text);
}

static void list_filesystems(const char *root, const struct disk *disk, struct buffer *out)
{
    /* The least that each mkfs takes. */
    static const struct {
        const char *type;
        uint64_t least_bytes;
    } filesystems[] = {{"ext4", 8 * MIB}, {"xfs", 300 * MIB}, {"btrfs", 128 * MIB}};
    if (!may_mount() || (disk->interface == DISK_FILE && !path_exists(root, "dev/loop-control")))
        return;
    for (size_t i = 0; i < COUNT_OF(filesystems); i++) {
        const char *type = filesystems[i].type;
        if (disk->capacity_bytes >= filesystems[i].least_bytes && kernel_mounts(root, type) &&
            program_find(path_format("mkfs.%s", type).text).text[0] != '\0')
            buffer_format(out, "%s%s", out->size > 0 ? " " : "", type);
    }
}

struct drive_traits facts_traits(const char *root, const struct disk *disk)
{
    struct drive_traits traits = {
        .target = disk_is_physical(disk) ? TARGET_REAL : TARGET_STAND_IN,
        .capacity_bytes = disk->capacity_bytes,
        .sector_bytes = disk->sector_bytes,
        .can_discard = disk->can_discard,
        .has_sensor = sensors_find(disk).text[0] != '\0',
    };
    AUTO_BUFFER struct buffer types = {0};
    list_filesystems(root, disk, &types);
    text_copy(traits.filesystems, sizeof traits.filesystems, buffer_text(&types));
    return traits;
}

static json_t *read_mitigations(const char *root)
{
    json_t *mitigations = json_object();
    AUTO_GLOB glob_t files = path_find(root, "sys/devices/system/cpu/vulnerabilities/*");
    for (size_t i = 0; i < files.gl_pathc; i++)
        set_if_known(mitigations, path_last_part(files.gl_pathv[i]),
                     sysfs_text("", files.gl_pathv[i]).text);
    return mitigations;
}

json_t *bench_facts(const char *root)
{
    static const char *const attributes[][2] = {
        {"bios", "sys/class/dmi/id/bios_version"},
        {"kernel", "proc/sys/kernel/osrelease"},
        {"governor", "sys/devices/system/cpu/cpu0/cpufreq/scaling_governor"},
        {"cpu_idle_driver", "sys/devices/system/cpu/cpuidle/current_driver"},
        {"clock_source", "sys/devices/system/clocksource/clocksource0/current_clocksource"},
    };
    root = root != NULL ? root : "";
    json_t *facts = json_object();
    struct path board = path_format("%s %s", sysfs_text(root, "sys/class/dmi/id/board_vendor").text,
                                    sysfs_text(root, "sys/class/dmi/id/board_name").text);
    set_if_known(facts, "board", text_trim(board.text));
    set_if_known(facts, "cpu", sysfs_keyed(root, "proc/cpuinfo", "model name").text);
    AUTO_GLOB glob_t processors = path_find(root, "sys/devices/system/cpu/cpu[0-9]*");
    if (processors.gl_pathc > 0)
        json_set_count(facts, "cpu_threads", processors.gl_pathc);
    uint64_t memory_kib = strtoull(sysfs_keyed(root, "proc/meminfo", "MemTotal").text, NULL, 10);
    if (memory_kib > 0)
        json_set_count(facts, "memory_bytes", memory_kib * KIB);
    for (size_t i = 0; i < COUNT_OF(attributes); i++)
        set_if_known(facts, attributes[i][0], sysfs_text(root, attributes[i][1]).text);
    set_if_known(facts, "aspm_policy",
                 sysfs_choice(root, "sys/module/pcie_aspm/parameters/policy").text);
    json_object_set_new(facts, "mitigations", read_mitigations(root));
    json_set_text(facts, "agent_version", SSDLAB_VERSION);
    return facts;
}
