#include "agent/drive/kernel/counters.h"

#include <string.h>
#include <sys/stat.h>

#include "proto/clock.h"
#include "proto/text.h"

/* Columns of a disk's stat file, which counts in units of 512 bytes whatever the sector. */
enum { READ_COLUMN = 2, WRITE_COLUMN = 6, DISCARD_COLUMN = 13, UNIT_BYTES = 512 };

static bool add_stat(const char *folder, struct counters *counters)
{
    char line[512] = {0}, *at = line;
    uint64_t columns[DISCARD_COLUMN + 1];
    if (sysfs_bytes(folder, "stat", line, sizeof line - 1) == 0)
        return false;
    for (size_t i = 0; i < COUNT_OF(columns); i++)
        columns[i] = strtoull(at, &at, 10);
    counters->read_bytes += columns[READ_COLUMN] * UNIT_BYTES;
    counters->write_bytes += columns[WRITE_COLUMN] * UNIT_BYTES;
    counters->discard_bytes += columns[DISCARD_COLUMN] * UNIT_BYTES;
    return true;
}

/* With NVMe multipath, older kernels count only on the hidden paths: nvme0c1n2 for nvme0n2. */
static glob_t find_paths(const struct disk *disk)
{
    const char *name = disk_name(disk), *namespace = strrchr(name, 'n');
    if (disk->interface != DISK_NVME || namespace == NULL)
        return (glob_t){0};
    struct path pattern =
        path_format("device/nvme*/%.*sc*%s", (int)(namespace - name), name, namespace);
    return path_find(disk->folder.text, pattern.text);
}

bool counters_read(const struct disk *disk, struct counters *counters)
{
    *counters = (struct counters){0};
    if (disk->interface == DISK_FILE) {
        struct stat status;
        if (stat(disk->node.text, &status) != 0)
            return false;
        counters->modified_ns =
            (uint64_t)status.st_mtim.tv_sec * NS_PER_S + (uint64_t)status.st_mtim.tv_nsec;
        return true;
    }
    AUTO_GLOB glob_t paths = find_paths(disk);
    for (size_t i = 0; i < paths.gl_pathc; i++)
        add_stat(paths.gl_pathv[i], counters);
    return paths.gl_pathc > 0 || add_stat(disk->folder.text, counters);
}

bool counters_are_kept(const struct disk *disk)
{
    AUTO_GLOB glob_t paths = find_paths(disk);
    const char *folder = paths.gl_pathc > 0 ? paths.gl_pathv[0] : disk->folder.text;
    return disk->interface == DISK_FILE ||
           !text_equal(sysfs_text(folder, "queue/iostats").text, "0");
}

bool counters_show_change(const struct counters *before, const struct counters *after)
{
    return before->write_bytes != after->write_bytes ||
           before->discard_bytes != after->discard_bytes ||
           before->modified_ns != after->modified_ns;
}
