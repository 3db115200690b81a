#include "agent/replay/feed.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/param.h>

#include "agent/replay/cache.h"

bool feed_open(struct feed *feed, const char *state, const struct step *step, uint64_t sector_bytes,
               struct error *error)
{
    if (step->replay.block_bytes % sector_bytes != 0 || step->replay.first_byte % sector_bytes != 0)
        return error_set(error, ERROR_INVALID, "the replay was planned for another sector size");
    AUTO_FREE char *path = trace_cache_path(state, step->trace);
    *feed = (struct feed){step, sector_bytes, open(path, O_RDONLY | O_CLOEXEC)};
    if (feed->file < 0)
        return error_from_errno(error, errno, "cannot open %s", path);
    posix_fadvise(feed->file, 0, 0, POSIX_FADV_WILLNEED);
    feed->reader = trace_reader_open(feed->file, error);
    return feed->reader != NULL;
}

/* A read or write grows to whole sectors, and a discard shrinks to them. */
static void align_request(const struct feed *feed, struct trace_request *request)
{
    uint64_t unit = feed->sector_bytes;
    uint64_t start = request->offset_bytes, end = start + request->length_bytes;
    bool shrinks = request->operation == TRACE_DISCARD;
    start = shrinks ? roundup(start, unit) : start / unit * unit;
    end = shrinks ? end / unit * unit : roundup(end, unit);
    request->offset_bytes = start;
    request->length_bytes = end > start ? end - start : 0;
    if (shrinks && !feed->step->replay.keeps_discards)
        request->length_bytes = 0;
}

enum trace_next feed_next(struct feed *feed, struct trace_request *request, struct error *error)
{
    const struct step *step = feed->step;
    struct trace_request *rest = &feed->rest;
    while (rest->length_bytes == 0) {
        enum trace_next next = trace_reader_next(feed->reader, request, error);
        if (next != TRACE_GOT || request->operation == TRACE_FLUSH)
            return next;
        *rest = *request;
        align_request(feed, rest);
    }
    /* Wrapping rather than scaling keeps sequential runs sequential. */
    uint64_t place_bytes = (rest->offset_bytes - step->replay.first_byte) % step->length_bytes;
    *request = *rest;
    request->offset_bytes = step->offset_bytes + place_bytes;
    request->length_bytes = MIN(rest->length_bytes, step->length_bytes - place_bytes);
    if (request->operation != TRACE_DISCARD)
        request->length_bytes = MIN(request->length_bytes, step->replay.block_bytes);
    rest->offset_bytes += request->length_bytes;
    rest->length_bytes -= request->length_bytes;
    return TRACE_GOT;
}

void feed_close(struct feed *feed)
{
    trace_reader_release(&feed->reader);
    if (feed->step != NULL)
        descriptor_release(&feed->file);
    *feed = (struct feed){0};
}
