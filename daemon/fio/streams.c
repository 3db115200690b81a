#include "daemon/fio/streams.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <sys/param.h>

#include "daemon/fio/zones.h"
#include "proto/text.h"

enum { MAX_SIZES = 16, MAX_STREAMS = 16, NAME_BYTES = 48, SECTOR_BYTES = 512 };

#define PAGE_BYTES (4 * KIB)

/* One stream in the making. */
struct stream {
    const struct fio_job *job;
    struct stream_context *context;
    struct fio_load load;
    struct job_extents extents;
    const char *suffix; /* of its name */
    const struct fio_option *rate_option;
    uint64_t rate; /* of one clone; 0 if it has none */
};

char *fio_unique_name(const char *name, json_t *used)
{
    AUTO_BUFFER struct buffer stem = {0};
    for (const char *at = name; *at != '\0' && stem.size < NAME_BYTES; at++) {
        bool follows_letter = stem.size > 0 && isalnum((unsigned char)stem.data[stem.size - 1]);
        if (isalnum((unsigned char)*at))
            buffer_add_char(&stem, *at);
        else if (follows_letter)
            buffer_add(&stem, *at == '_' ? "_" : "-", 1);
    }
    if (stem.size > 0 && !isalnum((unsigned char)stem.data[stem.size - 1]))
        buffer_truncate(&stem, stem.size - 1);
    if (stem.size == 0)
        buffer_add_text(&stem, "job");
    char *unique = memory_copy_text(stem.data);
    for (int number = 2; json_object_get(used, unique) != NULL; number++) {
        free(unique);
        unique = text_format("%s-%d", stem.data, number);
    }
    json_set_flag(used, unique, true);
    return unique;
}

static const struct fio_option *option_of(const struct stream *stream, const char *name)
{
    return fio_options_find(&stream->job->options, name);
}

static void set(const struct stream *stream, const struct fio_option *option, const char *key,
                const char *value)
{
    suite_yaml_add(stream->context->yaml, option, stream->job->line, "        %s: %s", key, value);
}

static void set_count(const struct stream *stream, const struct fio_option *option, const char *key,
                      uint64_t count)
{
    AUTO_FREE char *value = text_format("%" PRIu64, count);
    set(stream, option, key, value);
}

static void note(const struct stream *stream, const char *sentence)
{
    json_set_flag(stream->context->notes, sentence, true);
}

static bool spell_blocks(const struct fio_blocks *blocks, struct buffer *out, struct error *error)
{
    if (blocks->count == 0 || blocks->count > MAX_SIZES)
        return fio_option_refuse(blocks->source, error, "a stream may have %d block sizes",
                                 MAX_SIZES);
    for (size_t i = 0; i < blocks->count; i++) {
        const struct fio_block_share *size = &blocks->sizes[i];
        if (size->bytes % SECTOR_BYTES != 0)
            return fio_option_refuse(
                blocks->source, error, "%" PRIu64 " bytes are not whole sectors%s", size->bytes,
                size->bytes % 1000 == 0 ? ": to fio 4k is 4,096 bytes, and 4KiB is 4,000" : "");
        if (blocks->count == 1)
            buffer_add_text(out, yaml_size(size->bytes).text);
        else
            buffer_format(out, "%s%s: %.6g%%", i == 0 ? "{" : ", ", yaml_size(size->bytes).text,
                          size->percent);
    }
    buffer_add_text(out, blocks->count > 1 ? "}" : "");
    return true;
}

static bool set_blocks(const struct stream *stream, bool *is_uniform, struct error *error)
{
    const struct fio_blocks *own = &stream->load.blocks[fio_load_direction(&stream->load)];
    const struct fio_blocks *writes = &stream->load.blocks[FIO_WRITE];
    AUTO_BUFFER struct buffer block = {0}, write_block = {0};
    if (!spell_blocks(own, &block, error))
        return false;
    set(stream, own->source, "block", block.data);
    *is_uniform = own->count == 1;
    if (!fio_load_is_mixed(&stream->load))
        return true;
    if (!spell_blocks(writes, &write_block, error))
        return false;
    if (!text_equal(block.data, write_block.data)) {
        set(stream, writes->source, "write_block", write_block.data);
        *is_uniform = false;
    }
    return true;
}

/* fio aligns to a direction's least block, and the lab to the block, or with several to a page. */
static bool set_alignment(const struct stream *stream, bool is_uniform, struct error *error)
{
    const struct fio_load *load = &stream->load;
    uint64_t aligns[FIO_DIRECTIONS];
    for (int direction = 0; direction < FIO_DIRECTIONS; direction++)
        aligns[direction] = load->blocks[direction].least_bytes;
    if (!fio_read_numbers(&stream->job->options, "ba", aligns, error))
        return false;
    uint64_t align_bytes = aligns[fio_load_direction(load)];
    if (fio_load_is_mixed(load) && aligns[FIO_WRITE] != align_bytes) {
        note(stream, "Reads and writes share the finer of their two alignments.");
        align_bytes = MIN(align_bytes, aligns[FIO_WRITE]);
    }
    uint64_t block_bytes = load->blocks[fio_load_direction(load)].most_bytes;
    if (align_bytes != (is_uniform ? roundup(block_bytes, PAGE_BYTES) : PAGE_BYTES))
        set(stream, option_of(stream, "ba"), "align", yaml_size(align_bytes).text);
    return true;
}

static bool set_randomness(const struct stream *stream, bool is_uniform, struct error *error)
{
    uint64_t random_percent = stream->load.random_percent[fio_load_direction(&stream->load)];
    if (random_percent < 100)
        set_count(stream, option_of(stream, "percentage_random"), "sequential_percent",
                  100 - random_percent);
    if (!set_alignment(stream, is_uniform, error))
        return false;
    AUTO_BUFFER struct buffer zones = {0};
    if (!fio_zones_spell(&stream->job->options, &stream->load, stream->extents.size, &zones, error))
        return false;
    if (zones.size > 0)
        set(stream, option_of(stream, "random_distribution"), "hot", zones.data);
    return true;
}

static void set_place(const struct stream *stream, bool is_random)
{
    const struct job_extents *extents = &stream->extents;
    bool has_slices = stream->load.jobs > 1 && extent_is_set(extents->increment);
    struct extent region = extent_times(extents->size, has_slices ? (double)stream->load.jobs : 1);
    if (extent_is_set(extents->offset))
        set(stream, option_of(stream, "offset"), "offset", yaml_extent(extents->offset).text);
    if (extent_is_set(region))
        set(stream, option_of(stream, "size"), "region", yaml_extent(region).text);
    else if (!stream->context->has_region)
        set(stream, NULL, "region", "100%");
    if (!is_random && stream->load.jobs > 1 && !has_slices)
        set(stream, option_of(stream, "numjobs"), "share_region", "true");
}

/* A share cannot be over 100%, so a larger one is written in loops. */
static void set_volume(const struct stream *stream, struct extent volume)
{
    const struct fio_option *source = option_of(stream, "io_size");
    if (source == NULL)
        source = option_of(stream, "size");
    double loops = fmin(fmax(1, ceil(volume.percent / 100)), UINT32_MAX);
    set(stream, source, "volume", yaml_extent(extent_times(volume, 1 / loops)).text);
    if (loops > 1)
        set_count(stream, option_of(stream, "loops"), "loops", (uint64_t)loops);
}

static void set_limits(const struct stream *stream)
{
    const struct job_extents *extents = &stream->extents;
    double clones = (double)stream->load.jobs;
    if (stream->rate != 0) {
        uint64_t rate = extent_times((struct extent){.bytes = stream->rate}, clones).bytes;
        AUTO_FREE char *value = text_equal(stream->rate_option->name, "rate")
                                    ? text_format("%s/s", yaml_size(rate).text)
                                    : text_format("%" PRIu64 "iops", rate);
        set(stream, stream->rate_option, "rate", value);
    }
    if (extent_is_set(extents->volume))
        set_volume(stream, extent_times(extents->volume, clones));
    if (extents->runtime_ns > 0)
        set(stream, option_of(stream, "runtime"), "duration", yaml_time(extents->runtime_ns).text);
    else if (stream->context->duration != NULL)
        set(stream, NULL, "duration", stream->context->duration);
}

static bool set_flushes(const struct stream *stream, struct error *error)
{
    static const char *const names[] = {"fsync", "fdatasync"};
    const struct fio_option *source = NULL;
    uint64_t least = UINT64_MAX;
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        uint64_t every = 0;
        if (!fio_read_number(&stream->job->options, names[i], &every, error))
            return false;
        if (every != 0 && every < least) {
            least = every;
            source = option_of(stream, names[i]);
        }
    }
    if (source != NULL && stream->load.does[FIO_WRITE])
        set_count(stream, source, "flush_every", least);
    return true;
}

static bool add_stream(const struct stream *stream, struct error *error)
{
    const struct fio_load *load = &stream->load;
    const char *job_name = fio_options_text(&stream->job->options, "name", stream->job->name);
    if (json_object_size(stream->context->names) == MAX_STREAMS)
        return error_at_line(
            error, stream->job->line,
            "with this job more than %d streams would run at once: use numjobs for "
            "jobs that are alike, or stonewall to run them in turn",
            MAX_STREAMS);
    AUTO_FREE char *wanted = text_format("%.40s%s", job_name, stream->suffix);
    AUTO_FREE char *name = fio_unique_name(wanted, stream->context->names);
    suite_yaml_add(stream->context->yaml, NULL, stream->job->line, "      - name: \"%s\"", name);
    bool is_random = load->random_percent[fio_load_direction(load)] > 0;
    set(stream, option_of(stream, "rw"), "pattern", is_random ? "random" : "sequential");
    set_count(stream, option_of(stream, "rw"), "read_percent", load->read_percent);
    bool is_uniform = true;
    if (!set_blocks(stream, &is_uniform, error))
        return false;
    if (is_random && !set_randomness(stream, is_uniform, error))
        return false;
    if (fio_load_is_mixed(load) && load->random_percent[FIO_READ] < 100)
        set(stream, option_of(stream, "rw"), "own_positions", "true");
    if (is_random && !is_uniform && !fio_options_is_on(&stream->job->options, "norandommap"))
        note(stream, "The block sizes keep their shares, as with norandommap. Without it fio "
                     "shortens requests to fit the gaps that are left.");
    set_count(stream, option_of(stream, "iodepth"), "depth", load->depth);
    if (load->jobs != 1)
        set_count(stream, option_of(stream, "numjobs"), "threads", load->jobs);
    set_place(stream, is_random);
    set_limits(stream);
    return set_flushes(stream, error);
}

/* Clones whose parts touch are the threads of one stream. Any others are a stream each, and so are
 * those that each have hot zones. */
static bool add_clones(const struct stream *stream, struct error *error)
{
    const struct job_extents *extents = &stream->extents;
    bool has_zones = text_starts_with(
        fio_options_text(&stream->job->options, "random_distribution", ""), "zoned");
    bool are_slices = extent_equal(extents->increment, extents->size) && !has_zones;
    if (stream->load.jobs <= 1 || !extent_is_set(extents->increment) || are_slices)
        return add_stream(stream, error);
    const struct fio_option *option = option_of(stream, "offset_increment");
    bool is_share = extents->increment.percent != 0;
    if (option != NULL && extent_is_set(extents->offset) &&
        is_share != (extents->offset.percent != 0))
        return fio_option_refuse(option, error,
                                 "it and the offset must both be sizes or both shares");
    if (option != NULL && stream->load.jobs > MAX_STREAMS)
        return fio_option_refuse(option, error, "with over %d clones it must equal the size",
                                 MAX_STREAMS);
    for (uint64_t i = 0; i < stream->load.jobs; i++) {
        struct stream clone = *stream;
        AUTO_FREE char *suffix = text_format("%s-%" PRIu64, stream->suffix, i + 1);
        struct extent shift = extent_times(extents->increment, (double)i);
        clone.suffix = suffix;
        clone.load.jobs = 1;
        clone.extents.offset.bytes += shift.bytes;
        clone.extents.offset.percent += shift.percent;
        if (!add_stream(&clone, error))
            return false;
    }
    return true;
}

/* Reads and writes as a stream each, with their shares of the volume. */
static bool add_directions(const struct stream *stream, const uint64_t rates[], struct error *error)
{
    for (int direction = FIO_READ; direction <= FIO_WRITE; direction++) {
        struct stream part = *stream;
        double read_share = (double)stream->load.read_percent / 100;
        part.suffix = direction == FIO_READ ? "-reads" : "-writes";
        part.load.does[FIO_READ] = direction == FIO_READ;
        part.load.does[FIO_WRITE] = direction == FIO_WRITE;
        part.load.read_percent = direction == FIO_READ ? 100 : 0;
        part.rate = rates[direction];
        part.extents.volume = extent_times(stream->extents.volume,
                                           direction == FIO_READ ? read_share : 1 - read_share);
        if (!add_clones(&part, error))
            return false;
    }
    return true;
}

/* When one direction is ahead of its rate fio turns to the other, so the rates decide the mix. */
static void mix_by_rates(struct stream *stream, const uint64_t rates[])
{
    double requests[FIO_DIRECTIONS];
    bool is_in_bytes = text_equal(stream->rate_option->name, "rate");
    for (int direction = FIO_READ; direction <= FIO_WRITE; direction++) {
        double block_bytes = fio_blocks_mean_bytes(&stream->load.blocks[direction]);
        requests[direction] = (double)rates[direction] / (is_in_bytes ? block_bytes : 1);
    }
    double percent = 100 * requests[FIO_READ] / (requests[FIO_READ] + requests[FIO_WRITE]);
    uint64_t read_percent = (uint64_t)fmin(fmax(round(percent), 1), 99);
    if (read_percent != stream->load.read_percent)
        note(stream, "Reads and writes each have a rate, so as in fio the rates decide the mix.");
    stream->load.read_percent = read_percent;
    stream->rate = rates[FIO_READ] + rates[FIO_WRITE];
}

static bool read_rates(struct stream *stream, uint64_t rates[static FIO_DIRECTIONS],
                       struct error *error)
{
    const struct fio_options *options = &stream->job->options;
    bool in_bytes = fio_options_is_on(options, "rate"),
         in_iops = fio_options_is_on(options, "rate_iops");
    stream->rate_option = option_of(stream, in_bytes ? "rate" : "rate_iops");
    if (in_bytes && in_iops)
        return fio_option_refuse(stream->rate_option, error,
                                 "fio takes this or rate_iops, not both");
    return fio_read_numbers(options, in_bytes ? "rate" : "rate_iops", rates, error);
}

static bool add_job(struct stream *stream, struct error *error)
{
    const struct fio_load *load = &stream->load;
    uint64_t rates[FIO_DIRECTIONS] = {0};
    if (!read_rates(stream, rates, error))
        return false;
    if (!fio_load_is_mixed(load)) {
        stream->rate = rates[fio_load_direction(load)];
        return add_clones(stream, error);
    }
    if (load->random_percent[FIO_READ] != load->random_percent[FIO_WRITE])
        return fio_option_refuse(
            option_of(stream, "percentage_random"), error,
            "a stream's reads and writes are equally random: make a job of each");
    if (rates[FIO_READ] != 0 && rates[FIO_WRITE] != 0) {
        mix_by_rates(stream, rates);
    } else if (rates[FIO_READ] != 0 || rates[FIO_WRITE] != 0) {
        note(stream, "A job with a rate for only its reads or its writes became a stream of each.");
        return add_directions(stream, rates, error);
    }
    return add_clones(stream, error);
}

static bool check_load(const struct stream *stream, struct error *error)
{
    const struct fio_options *options = &stream->job->options;
    const struct fio_load *load = &stream->load;
    const struct fio_option *caching = fio_options_find_either(options, "direct", "buffered");
    if (load->does[FIO_TRIM])
        return fio_option_refuse(
            option_of(stream, "rw"), error,
            "a workload only reads and writes: use a test of the kind trim-stall");
    if (load->skips)
        return fio_option_refuse(option_of(stream, "rw"), error,
                                 "the lab has nothing like the part after the colon");
    if (caching != NULL && !load->is_direct)
        return fio_option_refuse(caching, error,
                                 "the lab measures the drive, never the page cache: use direct=1");
    if (caching == NULL)
        note(stream, "The lab bypasses the page cache, as with direct=1, which a job here lacks.");
    if (fio_engine_is_synchronous(options) && option_of(stream, "iodepth") != NULL &&
        !text_equal(option_of(stream, "iodepth")->value, "1"))
        note(stream, "A synchronous ioengine, such as the default one, means depth 1 whatever "
                     "iodepth says.");
    return true;
}

bool fio_streams_add(const struct fio_job *job, struct stream_context *context, struct error *error)
{
    struct stream stream = {.job = job, .context = context, .suffix = ""};
    if (!fio_load_read(&job->options, &stream.load, error))
        return false;
    if (!check_load(&stream, error))
        return false;
    if (!job_extents_read(&job->options, &stream.load, &stream.extents, error))
        return false;
    uint64_t own_offset_bytes = stream.extents.offset.bytes;
    job_extents_place(&stream.extents, &job->options, MAX(stream.load.jobs, 1), &context->places);
    if (stream.extents.offset.bytes != own_offset_bytes ||
        (stream.extents.has_own_files && stream.load.jobs > 1))
        note(&stream, "Jobs with files of their own have regions that follow one another.");
    return add_job(&stream, error);
}
