#include "agent/drive/guard/proof.h"

#include <inttypes.h>
#include <sys/param.h>

#include "proto/units.h"

/* Leaves room for a file system's own requests, and for a file in two pieces. */
static const double differing_share = 0.01;
enum { DIFFERING_REQUESTS = 2 };
/* Some SATA adapters keep one of the 32 places for themselves. */
static const double depth_reached_share = 0.9;
static const double cached_share = 0.5;

/* Of the reads or the writes. */
struct comparison {
    const char *what;
    uint64_t own_requests, own_bytes, own_flushes;
    struct traffic counted;
};

static struct figure size_text(double bytes)
{
    return units_format_size(bytes, UNITS_BINARY);
}

static void flag_split(const struct disk *disk, const struct comparison *comparison, json_t *flags)
{
    struct queue_limits limits = queues_read_limits(disk);
    json_add_remark(
        flags, "requests-split",
        "%s of %s reached the drive as %s on average: the bench passes on at most %s "
        "at once, in %" PRIu64 " pieces of memory.",
        comparison->what,
        size_text((double)comparison->own_bytes / (double)comparison->own_requests).text,
        size_text((double)comparison->counted.bytes /
                  (double)(comparison->counted.requests - comparison->own_flushes))
            .text,
        size_text((double)limits.request_bytes).text, limits.segments);
}

static void flag_merged(const struct comparison *comparison, json_t *flags)
{
    json_add_remark(
        flags, "requests-merged",
        "%s of %s reached the drive as %s on average: the kernel merged them, and only an agent "
        "that runs as root can turn that off.",
        comparison->what,
        size_text((double)comparison->own_bytes / (double)comparison->own_requests).text,
        size_text((double)comparison->counted.bytes / (double)comparison->counted.requests).text);
}

static void judge(const struct disk *disk, const struct comparison *comparison, json_t *flags)
{
    const struct traffic *counted = &comparison->counted;
    if (comparison->own_requests == 0)
        return;
    if ((double)counted->bytes < cached_share * (double)comparison->own_bytes) {
        json_add_remark(flags, "page-cache",
                        "%s of %s in all came to %s at the drive: the bench's memory did the rest.",
                        comparison->what, size_text((double)comparison->own_bytes).text,
                        size_text((double)counted->bytes).text);
        return;
    }
    /* Bytes that are not the step's own may have come a sector at a time. */
    uint64_t other_bytes = counted->bytes - MIN(counted->bytes, comparison->own_bytes);
    uint64_t slack = DIFFERING_REQUESTS + other_bytes / disk->sector_bytes +
                     (uint64_t)(differing_share * (double)comparison->own_requests);
    uint64_t most_expected = comparison->own_requests + comparison->own_flushes + slack;
    if (counted->merges > slack)
        flag_merged(comparison, flags);
    if (counted->requests > most_expected)
        flag_split(disk, comparison, flags);
}

static uint64_t count_flushes(const struct step_report *report)
{
    if (report->flush_latency != NULL)
        return report->flush_latency->count;
    return json_get_count(report->facts, "flushes");
}

void proof_judge_requests(const struct disk *disk, const struct counters *counted,
                          struct step_report *report)
{
    if (disk->interface == DISK_FILE || !counters_are_kept(disk))
        return;
    json_set_count(report->facts, "device_requests",
                   counted->read.requests + counted->write.requests);
    struct comparison reads = {"Reads", report->read_ios, report->read_bytes, 0, counted->read};
    struct comparison writes = {"Writes", report->write_ios, report->write_bytes,
                                count_flushes(report), counted->write};
    judge(disk, &reads, report->flags);
    judge(disk, &writes, report->flags);
}

void proof_judge_depth(const struct disk *disk, uint64_t wanted, uint64_t threads,
                       struct step_report *report)
{
    struct queue_limits limits = queues_read_limits(disk);
    uint64_t reachable = queues_reachable_depth(&limits, wanted, threads);
    if ((double)reachable >= depth_reached_share * (double)wanted)
        return;
    json_add_remark(report->flags, "depth-not-reached",
                    "Of the %" PRIu64 " requests asked for, at most %" PRIu64
                    " were at the drive at once (its %s); the rest waited in the kernel.",
                    wanted, reachable,
                    reachable == limits.device_places ? "queue_depth" : "nr_requests");
}
