#include "agent/drive/kernel/queues.h"

#include <string.h>
#include <sys/param.h>

#include "proto/text.h"
#include "proto/units.h"

static glob_t find_nvme_paths(const struct disk *disk)
{
    const char *name = disk_name(disk), *namespace = strrchr(name, 'n');
    if (disk->interface != DISK_NVME || namespace == NULL)
        return (glob_t){0};
    struct path pattern =
        path_format("device/nvme*/%.*sc*%s/queue", (int)(namespace - name), name, namespace);
    return path_find(disk->folder.text, pattern.text);
}

glob_t queues_find(const struct disk *disk)
{
    if (disk->interface == DISK_FILE)
        return (glob_t){0};
    glob_t paths = find_nvme_paths(disk);
    if (paths.gl_pathc > 0)
        return paths;
    globfree(&paths);
    return path_find(disk->folder.text, "queue");
}

struct queue_limits queues_read_limits(const struct disk *disk)
{
    AUTO_GLOB glob_t queues = queues_find(disk);
    if (queues.gl_pathc == 0)
        return (struct queue_limits){0};
    const char *queue = queues.gl_pathv[0];
    AUTO_GLOB glob_t hardware = path_find(queue, "../mq/[0-9]*");
    uint64_t opened_kib = sysfs_count(disk->folder.text, "queue/max_sectors_kb");
    uint64_t queue_kib = sysfs_count(queue, "max_sectors_kb");
    return (struct queue_limits){
        .request_bytes = MIN(opened_kib, queue_kib) * KIB,
        .hardware_request_bytes = sysfs_count(queue, "max_hw_sectors_kb") * KIB,
        .segments = sysfs_count(queue, "max_segments"),
        .places = hardware.gl_pathc > 0 ? sysfs_count(queue, "nr_requests") : 0,
        .hardware_queues = hardware.gl_pathc,
        .device_places = sysfs_count(disk->folder.text, "device/queue_depth"),
        .scheduler = sysfs_choice(queue, "scheduler"),
        .merges = !text_equal(sysfs_text(queue, "nomerges").text, "2"),
    };
}

uint64_t queues_reachable_depth(const struct queue_limits *limits, uint64_t requests,
                                uint64_t threads)
{
    uint64_t reachable = requests;
    /* A thread fills the queue of the processor that it runs on. */
    uint64_t queues_in_use = MIN(threads, limits->hardware_queues);
    if (limits->places > 0)
        reachable = MIN(reachable, limits->places * queues_in_use);
    if (limits->device_places > 0)
        reachable = MIN(reachable, limits->device_places);
    return reachable;
}
