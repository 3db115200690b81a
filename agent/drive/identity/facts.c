#include "agent/drive/identity/facts.h"

#include <linux/capability.h>
#include <math.h>
#include <string.h>
#include <sys/syscall.h>

#include "agent/drive/drive.h"
#include "agent/drive/kernel/link.h"
#include "agent/drive/kernel/programs.h"
#include "agent/drive/kernel/queues.h"
#include "agent/drive/kernel/sensors.h"
#include "proto/clock.h"
#include "proto/text.h"
#include "proto/units.h"

#define LSCPU_TIMEOUT_NS (5 * NS_PER_S)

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

static void set_if_counted(json_t *facts, const char *key, uint64_t count)
{
    if (count > 0)
        json_set_count(facts, key, count);
}

static void add_queue(json_t *facts, const struct disk *disk)
{
    struct queue_limits limits = queues_read_limits(disk);
    set_if_known(facts, "scheduler", limits.scheduler.text);
    json_set_text(facts, "request_merging", limits.merges ? "on" : "off");
    set_if_counted(facts, "largest_request_bytes", limits.request_bytes);
    set_if_counted(facts, "request_segments", limits.segments);
    set_if_counted(facts, "hardware_queues", limits.hardware_queues);
    set_if_counted(facts, "requests_per_queue", limits.places);
    set_if_counted(facts, "device_queue_depth", limits.device_places);
}

/* Translating each request's addresses costs time, and strictly so the most. */
static const char *iommu_mode(const char *group)
{
    static const char *const modes[][2] = {
        {"identity", "passthrough"}, {"DMA-FQ", "translated, lazy"}, {"DMA", "translated, strict"}};
    struct attribute type = sysfs_text(group, "type");
    for (size_t i = 0; i < COUNT_OF(modes); i++) {
        if (text_equal(type.text, modes[i][0]))
            return modes[i][1];
    }
    return "on";
}

static const char *iommu_mode_of_disk(const struct disk *disk)
{
    struct path device = sysfs_ancestor_with(disk->controller.text, "iommu_group");
    if (device.text[0] == '\0')
        return "off";
    return iommu_mode(path_format("%s/iommu_group", device.text).text);
}

static void add_hardware(json_t *facts, const struct disk *disk)
{
    double critical_c = sensors_read_critical_c(disk);
    if (!isnan(critical_c))
        json_set_number(facts, "critical_temperature_c", critical_c);
    json_set_text(facts, "iommu", iommu_mode_of_disk(disk));
    if (disk->interface != DISK_NVME)
        return;
    json_set_flag(facts, "multipath", path_exists(disk->folder.text, "device/iopolicy"));
    set_if_known(facts, "apst_latency_limit_us",
                 sysfs_text(disk->controller.text, "power/pm_qos_latency_tolerance_us").text);
    set_if_known(facts, "aspm_l1", sysfs_text(disk->controller.text, "device/link/l1_aspm").text);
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
    if (!text_equal(link.narrowest, link.now))
        set_if_known(facts, "narrowest_link", link.narrowest);
    add_queue(facts, disk);
    set_if_known(facts, "write_cache", sysfs_text(disk->folder.text, "queue/write_cache").text);
    set_if_known(facts, "link_power_policy", facts_sata_power_policy(disk).text);
    if (disk_is_physical(disk))
        add_hardware(facts, disk);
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
        const char *type, *driver;
        uint64_t least_bytes;
    } filesystems[] = {{"ext4", "ext4", 8 * MIB},
                       {"xfs", "xfs", 300 * MIB},
                       {"btrfs", "btrfs", 128 * MIB},
                       {"ntfs", "ntfs3", 8 * MIB},
                       {"exfat", "exfat", 8 * MIB}};
    if (!may_mount() || (disk->interface == DISK_FILE && !path_exists(root, "dev/loop-control")))
        return;
    for (size_t i = 0; i < COUNT_OF(filesystems); i++) {
        const char *type = filesystems[i].type;
        if (disk->capacity_bytes >= filesystems[i].least_bytes &&
            kernel_mounts(root, filesystems[i].driver) &&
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

/* lscpu nests its fields by the kinds of core. */
static void collect_model_names(const json_t *fields, struct buffer *out)
{
    size_t index;
    const json_t *field;
    json_array_foreach (fields, index, field) {
        if (text_equal(json_get_text(field, "field"), "Model name:"))
            buffer_format(out, "%s%s", out->size > 0 ? " and " : "",
                          json_get_text_or_empty(field, "data"));
        collect_model_names(json_object_get(field, "children"), out);
    }
}

/* On Arm the kernel gives only the numbers of maker and part, which lscpu has names for. */
static struct attribute read_processor(const char *root)
{
    struct attribute name = sysfs_keyed(root, "proc/cpuinfo", "model name");
    if (name.text[0] != '\0' || !path_exists(root, "proc/cpuinfo"))
        return name;
    struct path env = program_find("env"), top = path_format("%s/", root);
    const char *const words[] = {env.text,    "LC_ALL=C", "lscpu", "--json",
                                 "--sysroot", top.text,   NULL};
    AUTO_BUFFER struct buffer output = {0}, names = {0};
    struct error error;
    if (!program_capture(words, LSCPU_TIMEOUT_NS, &output, &error))
        return name;
    json_auto_t *report = json_parse(buffer_text(&output), output.size, &error);
    collect_model_names(json_object_get(report, "lscpu"), &names);
    text_copy(name.text, sizeof name.text, buffer_text(&names));
    return name;
}

static struct path read_board(const char *root)
{
    if (path_exists(root, "proc/device-tree/model"))
        return path_format("%s", sysfs_text(root, "proc/device-tree/model").text);
    return path_format("%s %s", sysfs_text(root, "sys/class/dmi/id/board_vendor").text,
                       sysfs_text(root, "sys/class/dmi/id/board_name").text);
}

static const char *iommu_mode_of_bench(const char *root)
{
    AUTO_GLOB glob_t groups = path_find(root, "sys/kernel/iommu_groups/*");
    /* The first groups hold the board's own devices, some of which are exempt. */
    return groups.gl_pathc > 0 ? iommu_mode(groups.gl_pathv[groups.gl_pathc - 1]) : "off";
}

json_t *bench_facts(const char *root)
{
    static const char *const attributes[][2] = {
        {"bios", "sys/class/dmi/id/bios_version"},
        {"kernel", "proc/sys/kernel/osrelease"},
        {"architecture", "proc/sys/kernel/arch"},
        {"fast_cpus", "sys/devices/cpu_core/cpus"},
        {"governor", "sys/devices/system/cpu/cpu0/cpufreq/scaling_governor"},
        {"cpu_idle_driver", "sys/devices/system/cpu/cpuidle/current_driver"},
        {"clock_source", "sys/devices/system/clocksource/clocksource0/current_clocksource"},
    };
    root = root != NULL ? root : "";
    json_t *facts = json_object();
    struct path board = read_board(root);
    set_if_known(facts, "board", text_trim(board.text));
    set_if_known(facts, "cpu", read_processor(root).text);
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
    json_set_text(facts, "iommu", iommu_mode_of_bench(root));
    json_object_set_new(facts, "mitigations", read_mitigations(root));
    json_set_text(facts, "agent_version", SSDLAB_VERSION);
    return facts;
}
