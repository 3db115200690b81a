#include "daemon/method/streams/stream_steps.h"

#include <sys/param.h>

#include "daemon/method/streams/stream_settings.h"

#define DEFAULT_DURATION "40s"
#define PAGE_BYTES (4 * KIB)

static void settle_stream(json_t *stream, json_t *test, size_t point)
{
    static const char *const inherited[] = {"region", "duration", "sample_interval"};
    for (size_t i = 0; i < COUNT_OF(inherited); i++)
        if (json_object_get(stream, inherited[i]) == NULL)
            json_object_set(stream, inherited[i], json_object_get(test, inherited[i]));
    if (json_object_get(stream, "duration") == NULL && json_object_get(stream, "volume") == NULL)
        json_set_text(stream, "duration", DEFAULT_DURATION);
    const json_t *rates = json_object_get(stream, "rate");
    if (json_is_array(rates))
        json_object_set(stream, "rate", json_array_get(rates, point));
}

json_t *streams_at_point(const json_t *settings, size_t point)
{
    json_t *test = json_deep_copy(settings);
    const json_t *streams = json_object_get(test, "streams");
    for (size_t i = 0; i < json_array_size(streams); i++)
        settle_stream(json_array_get(streams, i), test, point);
    json_object_del(test, "region");
    json_object_del(test, "duration");
    json_object_del(test, "sample_interval");
    return test;
}

static const char *key_of_sizes(const json_t *stream, bool writes)
{
    return writes && json_object_get(stream, "write_block") != NULL ? "write_block" : "block";
}

static struct mix plan_sizes(const json_t *stream, bool writes, uint64_t sector_bytes)
{
    const char *key = key_of_sizes(stream, writes);
    struct mix sizes = stream_read_sizes(json_object_get(stream, key));
    for (size_t i = 0; i < sizes.count; i++)
        sizes.parts[i].size = (uint32_t)roundup(sizes.parts[i].size, sector_bytes);
    if (sizes.count == 0)
        sizes = (struct mix){1, {{(uint32_t)setting_number(stream, key), MIX_WHOLE}}};
    return sizes;
}

static uint64_t largest_of(const struct mix *sizes)
{
    uint64_t largest_bytes = 0;
    for (size_t i = 0; i < sizes->count; i++)
        largest_bytes = MAX(largest_bytes, sizes->parts[i].size);
    return largest_bytes;
}

static void set_sizes(struct step_load *load, const json_t *stream, uint64_t sector_bytes)
{
    struct mix reads = plan_sizes(stream, load->read_percent == 0, sector_bytes);
    struct mix writes = plan_sizes(stream, load->read_percent < 100, sector_bytes);
    uint64_t read_bytes = largest_of(&reads), write_bytes = largest_of(&writes);
    load->block_bytes = MAX(read_bytes, write_bytes);
    load->align_bytes = setting_number(stream, "align");
    if (reads.count == 1 && writes.count == 1 && read_bytes == write_bytes)
        return;
    load->read_sizes = reads;
    load->write_sizes = writes;
    if (load->align_bytes == 0)
        load->align_bytes = MAX(PAGE_BYTES, sector_bytes);
}

static void set_range(struct step *step, const struct plan *plan, const json_t *stream)
{
    uint64_t capacity_bytes = plan->drive->capacity_bytes;
    step->offset_bytes = plan_bytes(plan, stream, "offset");
    if (setting_extent(stream, "region").percent == 100 && step->offset_bytes < capacity_bytes)
        step->length_bytes = capacity_bytes - step->offset_bytes;
    /* Whole blocks, so that no request is shorter than the stream says. */
    if (!load_has_mixed_sizes(&step->load) && step->length_bytes > step->load.block_bytes)
        step->length_bytes -= step->length_bytes % step->load.block_bytes;
}

struct step stream_plan_load(const struct plan *plan, const json_t *stream)
{
    struct step step = plan_load(plan, stream);
    struct step_load *load = &step.load;
    struct rate rate = stream_read_rate(json_object_get(stream, "rate"));
    set_sizes(load, stream, plan->drive->sector_bytes);
    set_range(&step, plan, stream);
    load->zones = stream_read_zones(json_object_get(stream, "hot"));
    load->sequential_percent = setting_number(stream, "sequential_percent");
    load->shares_range = json_get_flag(stream, "share_region");
    load->has_own_positions = json_get_flag(stream, "own_positions");
    load->rate_ios_per_s = rate.ios_per_s;
    load->rate_bytes_per_s = rate.bytes_per_s;
    load->flush_every = setting_number(stream, "flush_every");
    if (json_object_get(stream, "volume") != NULL) {
        uint64_t volume_bytes = plan_bytes(plan, stream, "volume");
        volume_bytes *= MAX(setting_number(stream, "loops"), 1);
        load->limit_bytes = MAX(volume_bytes, load->block_bytes * load->threads);
    }
    return step;
}

bool stream_has_partial_sectors(const json_t *stream, uint64_t sector_bytes)
{
    for (int writes = 0; writes < 2; writes++) {
        struct mix sizes = stream_read_sizes(json_object_get(stream, key_of_sizes(stream, writes)));
        for (size_t i = 0; i < sizes.count; i++)
            if (sizes.parts[i].size % sector_bytes != 0)
                return true;
    }
    return false;
}
