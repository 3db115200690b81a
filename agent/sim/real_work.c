#include "agent/sim/real_work.h"

#include <sys/param.h>

#include "agent/files/set.h"
#include "agent/replay/feed.h"
#include "agent/sim/steps.h"
#include "proto/units.h"

/* How Linux reads ahead and writes back, and what mkfs and Deflate come to. */
enum { PAGE_BYTES = 4096, READ_BLOCK_BYTES = 256 << 10, READ_DEPTH = 2 };
enum { WRITE_BACK_BYTES = 8 << 20, WRITE_BLOCK_BYTES = 1 << 20, WRITE_DEPTH = 8 };
enum { MKFS_SHARE = 500, DEFLATED_PERCENT = 40 };

static void read_file(struct playback *playback, uint64_t bytes, bool seeks)
{
    const struct step *step = playback->step;
    bytes = roundup(bytes, PAGE_BYTES);
    bool small = seeks && bytes <= READ_BLOCK_BYTES;
    struct traffic traffic = {.span = {step->files.source_offset_bytes, step->length_bytes},
                              .pattern = small ? PATTERN_RANDOM : PATTERN_SEQUENTIAL,
                              .read_share = 1,
                              .block_bytes = MIN(bytes, READ_BLOCK_BYTES),
                              .depth = small ? 1 : READ_DEPTH};
    playback_traffic(playback, &traffic, bytes, PLAYBACK_NO_LIMIT);
}

static void write_back(struct playback *playback, struct span span, uint64_t bytes)
{
    struct traffic traffic = {.span = span,
                              .pattern = PATTERN_SEQUENTIAL,
                              .block_bytes = WRITE_BLOCK_BYTES,
                              .depth = WRITE_DEPTH};
    playback_traffic(playback, &traffic, bytes, PLAYBACK_NO_LIMIT);
}

void sim_play_mkfs(struct playback *playback)
{
    uint64_t capacity_bytes = (uint64_t)playback->model->profile->capacity_bytes;
    uint64_t bytes = roundup(capacity_bytes / MKFS_SHARE, PAGE_BYTES);
    write_back(playback, (struct span){capacity_bytes - bytes, bytes}, bytes);
}

static uint64_t archived_bytes(const struct set_file *file, uint64_t bytes)
{
    return file_is_packed(file->path) ? bytes : bytes * DEFLATED_PERCENT / 100;
}

bool sim_play_file_set(struct playback *playback, struct error *error)
{
    const struct step *step = playback->step;
    AUTO_FILE_SET struct file_set set = {0};
    if (!file_set_open(&set, &step->files, playback->control->state, error))
        return false;
    struct span output = {step->offset_bytes, step->length_bytes};
    uint64_t dirty_bytes = 0, archive_bytes = 0;
    for (const struct set_file *file = set.files; file < set.files + set.count; file++)
        for (uint64_t at = 0; at < file->bytes; at += WRITE_BACK_BYTES) {
            uint64_t plain = MIN(file->bytes - at, WRITE_BACK_BYTES);
            uint64_t archived = archived_bytes(file, plain);
            archive_bytes += archived;
            if (step->files.operation == FILES_EXTRACT)
                read_file(playback, archived, false);
            else if (step->files.operation != FILES_WRITE_SET)
                read_file(playback, plain, true);
            if (step->files.operation != FILES_VERIFY)
                dirty_bytes +=
                    step->files.operation == FILES_ARCHIVE ? archived : roundup(plain, PAGE_BYTES);
            uint64_t due_bytes = dirty_bytes / WRITE_BACK_BYTES * WRITE_BACK_BYTES;
            write_back(playback, output, due_bytes);
            dirty_bytes -= due_bytes;
        }
    write_back(playback, output, roundup(dirty_bytes, PAGE_BYTES));
    json_set_count(playback->report->facts, "files", set.count);
    json_set_count(playback->report->facts, "set_bytes", set.bytes);
    if (step->files.operation == FILES_ARCHIVE)
        json_set_count(playback->report->facts, "archive_bytes", archive_bytes);
    return true;
}

/* The model keeps ranges, not requests: each counts as anywhere in the step's range. So a discard
 * cannot be placed, and is left out like a flush. */
bool sim_play_trace(struct playback *playback, struct error *error)
{
    const struct step *step = playback->step;
    const uint64_t *now_ns = &playback->report->elapsed_ns;
    AUTO_FEED struct feed feed = {0};
    if (!feed_open(&feed, playback->control->state, step, SIM_SECTOR_BYTES, error))
        return false;
    uint64_t follows_bytes = UINT64_MAX;
    struct trace_request request;
    enum trace_next next = TRACE_GOT;
    while (!control_stopping(playback->control) &&
           (next = feed_next(&feed, &request, error)) == TRACE_GOT) {
        if (request.operation != TRACE_READ && request.operation != TRACE_WRITE)
            continue;
        bool waited = step->replay.keeps_timing && request.time_ns > *now_ns;
        if (waited)
            playback_idle(playback, request.time_ns - *now_ns);
        struct traffic traffic = {
            .span = {step->offset_bytes, step->length_bytes},
            .pattern = request.offset_bytes == follows_bytes ? PATTERN_SEQUENTIAL : PATTERN_RANDOM,
            .read_share = request.operation == TRACE_READ,
            .block_bytes = request.length_bytes,
            .depth = waited ? 1 : step->replay.depth};
        playback_traffic(playback, &traffic, request.length_bytes, PLAYBACK_NO_LIMIT);
        follows_bytes = request.offset_bytes + request.length_bytes;
    }
    return next != TRACE_BROKEN;
}
