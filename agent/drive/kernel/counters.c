#include "agent/drive/kernel/counters.h"

#include <string.h>
#include <sys/stat.h>

#include "proto/clock.h"
#include "proto/text.h"

/* Where each group of a disk's stat file begins, and the columns of a group. It counts in units of
 * 512 bytes whatever the sector. */
enum { READS = 0, WRITES = 4, DISCARDS = 11 };
enum { REQUESTS, MERGES, UNITS, UNIT_BYTES = 512 };

static bool read_columns(const char *queue, const char *name, uint64_t *columns, size_t count)
{
    char line[512] = {0}, *at = line;
    size_t size = sysfs_bytes(queue, name, line, sizeof line - 1);
    for (size_t i = 0; i < count; i++)
        columns[i] = strtoull(at, &at, 10);
    return size > 0;
}

static void add_group(struct traffic *traffic, const uint64_t *group)
{
    traffic->requests += group[REQUESTS];
    traffic->merges += group[MERGES];
    traffic->bytes += group[UNITS] * UNIT_BYTES;
}

bool counters_read_queues(const glob_t *queues, struct counters *counters)
{
    *counters = (struct counters){0};
    for (size_t i = 0; i < queues->gl_pathc; i++) {
        uint64_t columns[DISCARDS + UNITS + 1];
        if (!read_columns(queues->gl_pathv[i], "../stat", columns, COUNT_OF(columns)))
            return false;
        add_group(&counters->read, columns + READS);
        add_group(&counters->write, columns + WRITES);
        counters->discard_bytes += columns[DISCARDS + UNITS] * UNIT_BYTES;
    }
    return queues->gl_pathc > 0;
}

static bool read_file_time(const struct disk *disk, struct counters *counters)
{
    struct stat status;
    *counters = (struct counters){0};
    if (stat(disk->node.text, &status) != 0)
        return false;
    counters->modified_ns =
        (uint64_t)status.st_mtim.tv_sec * NS_PER_S + (uint64_t)status.st_mtim.tv_nsec;
    return true;
}

bool counters_read(const struct disk *disk, struct counters *counters)
{
    if (disk->interface == DISK_FILE)
        return read_file_time(disk, counters);
    AUTO_GLOB glob_t queues = queues_find(disk);
    return counters_read_queues(&queues, counters);
}

static uint64_t rise(uint64_t before, uint64_t after)
{
    return after > before ? after - before : 0;
}

static struct traffic traffic_since(const struct traffic *before, const struct traffic *after)
{
    return (struct traffic){rise(before->requests, after->requests),
                            rise(before->merges, after->merges), rise(before->bytes, after->bytes)};
}

struct counters counters_since(const struct counters *before, const struct counters *after)
{
    return (struct counters){.read = traffic_since(&before->read, &after->read),
                             .write = traffic_since(&before->write, &after->write),
                             .discard_bytes = rise(before->discard_bytes, after->discard_bytes),
                             .modified_ns = rise(before->modified_ns, after->modified_ns)};
}

bool counters_await_writes(const glob_t *queues)
{
    for (size_t i = 0; i < queues->gl_pathc; i++) {
        uint64_t reads_and_writes[2];
        read_columns(queues->gl_pathv[i], "../inflight", reads_and_writes, 2);
        if (reads_and_writes[1] > 0)
            return true;
    }
    return false;
}

bool counters_are_kept(const struct disk *disk)
{
    AUTO_GLOB glob_t queues = queues_find(disk);
    for (size_t i = 0; i < queues.gl_pathc; i++) {
        if (text_equal(sysfs_text(queues.gl_pathv[i], "iostats").text, "0"))
            return false;
    }
    return true;
}

bool counters_show_change(const struct counters *before, const struct counters *after)
{
    return before->write.bytes != after->write.bytes ||
           before->discard_bytes != after->discard_bytes ||
           before->modified_ns != after->modified_ns;
}
