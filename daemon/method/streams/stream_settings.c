#include "daemon/method/streams/stream_settings.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <strings.h>
#include <sys/param.h>

#include "proto/text.h"

enum {
    MOST_PARTS = MIX_MAX_PARTS - 1, /* zones need one more for the rest */
    MOST_THREADS = 256,
    MOST_IOPS = 100000000,
    MOST_FLUSH_EVERY = 1000000,
    MOST_LOOPS = 10000,
    PERCENT = MIX_WHOLE / 100,
    /* Three thirds may be written as 33.3% each. */
    SHARES_SLACK = PERCENT / 10,
};

#define MOST_BYTES_PER_S TIB

static uint32_t read_share(const json_t *share)
{
    return (uint32_t)lround(strtod(json_string_value(share), NULL) * PERCENT);
}

static json_t *parse_share(const struct node *node, struct error *error)
{
    const char *text = node_text(node, error);
    if (text == NULL)
        return NULL;
    struct extent extent = {0};
    if (text_equal(text, "0%"))
        return json_string(text);
    if (units_parse_extent(text, &extent, error) && extent.percent * PERCENT >= 0.5)
        return json_sprintf("%.7g%%", round(extent.percent * PERCENT) / PERCENT);
    error_write(error, ERROR_INVALID,
                "\"%.60s\" is not a share: write 0%%, or 0.0001%% to 100%%, such as 70%%", text);
    node_blame(node, error);
    return NULL;
}

static json_t *parse_size(const struct node *node, struct error *error)
{
    static const struct setting_spec size = {BLOCK_SETTING(NULL)};
    return setting_parse(&size, node, error);
}

static bool add_size(const struct node *map, const struct node *entry, json_t *sizes,
                     struct error *error)
{
    const struct node key = {NODE_TEXT, entry->line, map->key, entry->key};
    json_auto_t *size = parse_size(&key, error);
    if (size == NULL)
        return false;
    if (json_object_get(sizes, json_string_value(size)) != NULL)
        return error_at_line(error, entry->line, "%s: the size %s is there twice", map->key,
                             json_string_value(size));
    json_t *share = parse_share(entry, error);
    if (share == NULL)
        return false;
    json_object_set_new(sizes, json_string_value(size), share);
    return true;
}

static bool check_sizes(const struct node *node, json_t *sizes, struct error *error)
{
    int64_t sum = 0;
    const char *size;
    json_t *share;
    json_object_foreach (sizes, size, share)
        sum += read_share(share);
    if (llabs(sum - MIX_WHOLE) <= SHARES_SLACK)
        return true;
    return error_at_line(error, node->line, "%s: the shares add up to %g%%, not 100%%", node->key,
                         (double)sum / PERCENT);
}

static json_t *parse_block(const struct node *node, struct error *error)
{
    if (node->type == NODE_TEXT)
        return parse_size(node, error);
    if (node->type != NODE_MAP || node->count == 0 || node->count > MOST_PARTS) {
        error_at_line(error, node->line,
                      "%s: write one size, or 1 to %d sizes with their shares, such as "
                      "{4KiB: 70%%, 16KiB: 30%%}",
                      node->key, MOST_PARTS);
        return NULL;
    }
    json_auto_t *sizes = json_object();
    for (size_t i = 0; i < node->count; i++)
        if (!add_size(node, &node->children[i], sizes, error))
            return NULL;
    if (!check_sizes(node, sizes, error))
        return NULL;
    if (node->count == 1)
        return json_string(json_object_iter_key(json_object_iter(sizes)));
    return json_incref(sizes);
}

static json_t *parse_zone(const struct node *map, struct error *error)
{
    static const char *const keys[] = {"space", "requests", NULL};
    static const struct setting_spec specs[] = {
        {"space", .parse = parse_share}, {"requests", .parse = parse_share}, {0}};
    json_auto_t *zone = json_object();
    if (!node_check_keys(map, keys, error))
        return NULL;
    if (!settings_parse(specs, map, NULL, zone, error))
        return NULL;
    if (json_object_size(zone) == 2 && read_share(json_object_get(zone, "space")) > 0)
        return json_incref(zone);
    error_at_line(error, map->line,
                  "hot: a zone has some space and its requests: {space: 5%%, requests: 50%%}");
    return NULL;
}

static struct mix_part sum_zones(const json_t *hot)
{
    struct mix_part sum = {0};
    for (size_t i = 0; i < json_array_size(hot); i++) {
        sum.size += read_share(json_object_get(json_array_get(hot, i), "space"));
        sum.requests += read_share(json_object_get(json_array_get(hot, i), "requests"));
    }
    return sum;
}

static bool check_zones(const struct node *list, const json_t *hot, struct error *error)
{
    struct mix_part sum = sum_zones(hot);
    if (sum.size > MIX_WHOLE || sum.requests > MIX_WHOLE)
        return error_at_line(error, list->line,
                             "hot: the zones take %g%% of the space and %g%% of the requests; "
                             "neither may be over 100%%",
                             (double)sum.size / PERCENT, (double)sum.requests / PERCENT);
    if (sum.size == MIX_WHOLE && sum.requests < MIX_WHOLE)
        return error_at_line(error, list->line,
                             "hot: the zones leave no space for the other %g%% of the requests",
                             (double)(MIX_WHOLE - sum.requests) / PERCENT);
    return true;
}

static json_t *parse_hot(const struct node *list, struct error *error)
{
    if (list->type != NODE_LIST || list->count == 0 || list->count > MOST_PARTS) {
        error_at_line(error, list->line,
                      "hot: write a list of 1 to %d zones, such as [{space: 5%%, requests: 50%%}]",
                      MOST_PARTS);
        return NULL;
    }
    json_auto_t *hot = json_array();
    for (size_t i = 0; i < list->count; i++) {
        json_t *zone = parse_zone(&list->children[i], error);
        if (zone == NULL)
            return NULL;
        json_array_append_new(hot, zone);
    }
    return check_zones(list, hot, error) ? json_incref(hot) : NULL;
}

/* A copy of the text before the ending, or NULL. */
static char *before_ending(const char *text, const char *ending)
{
    size_t length = strlen(text), ending_length = strlen(ending);
    if (length <= ending_length || strcasecmp(text + length - ending_length, ending) != 0)
        return NULL;
    return text_format("%.*s", (int)(length - ending_length), text);
}

static struct rate read_rate(const char *text)
{
    struct rate rate = {0};
    struct error unused;
    AUTO_FREE char *count = before_ending(text, "iops");
    AUTO_FREE char *size = before_ending(text, "/s");
    if (count != NULL)
        units_parse_count(count, 1, MOST_IOPS, &rate.ios_per_s, &unused);
    if (size != NULL)
        units_parse_size(size, &rate.bytes_per_s, &unused);
    return rate;
}

static json_t *parse_rate(const struct node *node, struct error *error)
{
    const char *text = node_text(node, error);
    if (text == NULL)
        return NULL;
    struct rate rate = read_rate(text);
    if (rate.ios_per_s > 0)
        return json_sprintf("%" PRIu64 "iops", rate.ios_per_s);
    if (rate.bytes_per_s >= KIB && rate.bytes_per_s <= MOST_BYTES_PER_S)
        return json_sprintf("%s/s", setting_spell_size(rate.bytes_per_s).text);
    error_write(error, ERROR_INVALID,
                "\"%.60s\" is not allowed: write 1iops to %diops, or 1KiB/s to %s/s, such as "
                "20000iops or 50MiB/s",
                text, MOST_IOPS, setting_spell_size(MOST_BYTES_PER_S).text);
    node_blame(node, error);
    return NULL;
}

/* Where region, duration and sample_interval are absent, they are the test's. */
static const struct setting_spec stream_settings[] = {
    {"name", SETTING_NAME},
    {PATTERN_SETTING("random")},
    {READ_PERCENT_SETTING("100")},
    {BLOCK_SETTING("4KiB"), .parse = parse_block},
    {"write_block", .parse = parse_block},
    {"align", SETTING_BLOCK, NULL, 512, STEP_MAX_BLOCK_BYTES},
    {"sequential_percent", SETTING_COUNT, NULL, 0, 100},
    {DEPTH_SETTING("1")},
    {THREADS_SETTING("1")},
    {"offset", SETTING_EXTENT, "0B"},
    {SIZE_SETTING("region", NULL)},
    {"share_region", SETTING_FLAG},
    {"own_positions", SETTING_FLAG},
    {"hot", .parse = parse_hot},
    {"rate", .parse = parse_rate, .list = true},
    {"flush_every", SETTING_COUNT, NULL, 1, MOST_FLUSH_EVERY},
    {SIZE_SETTING("volume", NULL)},
    {"loops", SETTING_COUNT, NULL, 1, MOST_LOOPS},
    {TIME_SETTING("duration", NULL)},
    {INTERVAL_SETTING(NULL)},
    {EVICT_SETTING(NULL)},
    {0},
};

static bool refuse_key(const struct node *map, const char *key, const char *why,
                       struct error *error)
{
    const struct node *node = node_find(map, key);
    if (node != NULL)
        return error_at_line(error, node->line, "%s: %s", key, why);
    return true;
}

/* A setting that would have no effect is more likely a mistake than a wish. */
static bool check_stream(const struct node *map, const json_t *stream, struct error *error)
{
    static const char *const random_keys[] = {"hot", "align", "sequential_percent"};
    bool is_random = setting_pattern(stream) == PATTERN_RANDOM;
    for (size_t i = 0; !is_random && i < COUNT_OF(random_keys); i++)
        if (!refuse_key(map, random_keys[i], "only a random stream can have it", error))
            return false;
    if (setting_number(stream, "read_percent") == 100 &&
        !refuse_key(map, "flush_every", "it counts writes, and this stream only reads", error))
        return false;
    if (setting_extent(stream, "volume").percent == 0 &&
        !refuse_key(map, "loops", "it repeats a volume that is a share, such as 100%", error))
        return false;
    const json_t *rates = json_object_get(stream, "rate");
    bool counts_bytes = stream_read_rate(json_array_get(rates, 0)).bytes_per_s > 0;
    for (size_t i = 1; i < json_array_size(rates); i++)
        if (counts_bytes != (stream_read_rate(json_array_get(rates, i)).bytes_per_s > 0))
            return refuse_key(map, "rate", "a list is all in iops or all in bytes a second", error);
    return true;
}

/* So that a stream which spells a default out is the same as one that does not. */
static void drop_defaults(json_t *stream)
{
    if (json_equal(json_object_get(stream, "write_block"), json_object_get(stream, "block")))
        json_object_del(stream, "write_block");
    if (setting_number(stream, "sequential_percent") == 0)
        json_object_del(stream, "sequential_percent");
    if (!json_get_flag(stream, "share_region"))
        json_object_del(stream, "share_region");
    if (!json_get_flag(stream, "own_positions"))
        json_object_del(stream, "own_positions");
}

static json_t *parse_stream(const struct node *map, size_t number, struct error *error)
{
    const char *keys[COUNT_OF(stream_settings)];
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        keys[i] = stream_settings[i].key;
    if (!node_check_keys(map, keys, error))
        return NULL;
    json_auto_t *stream = json_pack("{s:o}", "name", json_sprintf("stream-%zu", number));
    if (!settings_parse(stream_settings, map, NULL, stream, error))
        return NULL;
    if (!check_stream(map, stream, error))
        return NULL;
    drop_defaults(stream);
    return json_incref(stream);
}

static bool check_beside(const struct node *map, const json_t *stream, const json_t *earlier,
                         struct error *error)
{
    const char *name = json_get_text(stream, "name");
    for (size_t i = 0; i < json_array_size(earlier); i++)
        if (text_equal(json_get_text(json_array_get(earlier, i), "name"), name))
            return error_at_line(error, map->line, "name: another stream is called \"%s\" already",
                                 name);
    size_t rates = json_array_size(json_object_get(stream, "rate"));
    size_t points = streams_count_points(earlier);
    if (rates == 0 || points == 1 || rates == points)
        return true;
    return error_at_line(error, node_find(map, "rate")->line,
                         "rate: lists of rates are gone through together, so this one needs %zu "
                         "values like the one before it",
                         points);
}

static bool check_totals(const struct node *last, const json_t *streams, struct error *error)
{
    uint64_t threads = 0, buffer_bytes = 0;
    for (size_t i = 0; i < json_array_size(streams); i++) {
        const json_t *stream = json_array_get(streams, i);
        uint64_t own_threads = setting_number(stream, "threads");
        threads += own_threads;
        buffer_bytes +=
            stream_largest_block(stream) * setting_number(stream, "depth") * own_threads;
    }
    if (threads > MOST_THREADS)
        return error_at_line(error, last->line,
                             "threads: with this stream there are %" PRIu64
                             "; at most %d are allowed",
                             threads, MOST_THREADS);
    return settings_check_buffers(last->line, buffer_bytes, error);
}

json_t *streams_parse(const struct node *list, struct error *error)
{
    if (list->type != NODE_LIST || list->count == 0 || list->count > STEP_MAX_STREAMS) {
        error_at_line(error, list->line,
                      "streams: write a list of 1 to %d streams, such as [{name: reads, depth: 4}]",
                      STEP_MAX_STREAMS);
        return NULL;
    }
    json_auto_t *streams = json_array();
    for (size_t i = 0; i < list->count; i++) {
        const struct node *map = &list->children[i];
        json_auto_t *stream = parse_stream(map, i + 1, error);
        if (stream == NULL)
            return NULL;
        if (!check_beside(map, stream, streams, error))
            return NULL;
        json_array_append(streams, stream);
        if (!check_totals(map, streams, error))
            return NULL;
    }
    return json_incref(streams);
}

const json_t *streams_find_swept(const json_t *streams)
{
    for (size_t i = 0; i < json_array_size(streams); i++)
        if (json_is_array(json_object_get(json_array_get(streams, i), "rate")))
            return json_array_get(streams, i);
    return NULL;
}

size_t streams_count_points(const json_t *streams)
{
    const json_t *swept = streams_find_swept(streams);
    return swept != NULL ? json_array_size(json_object_get(swept, "rate")) : 1;
}

struct rate stream_read_rate(const json_t *rate)
{
    return json_is_string(rate) ? read_rate(json_string_value(rate)) : (struct rate){0};
}

struct mix stream_read_sizes(const json_t *block)
{
    struct mix sizes = {0};
    uint32_t left = MIX_WHOLE;
    struct mix_part *commonest = sizes.parts;
    const char *size;
    json_t *share;
    json_object_foreach ((json_t *)block, size, share) {
        uint64_t bytes = 0;
        struct error unused;
        units_parse_size(size, &bytes, &unused);
        struct mix_part *part = &sizes.parts[sizes.count++];
        *part = (struct mix_part){(uint32_t)bytes, read_share(share)};
        left -= part->requests;
        if (part->requests > commonest->requests)
            commonest = part;
    }
    /* It takes up the slack, which may be negative. */
    if (sizes.count > 0)
        commonest->requests += left;
    return sizes;
}

struct mix stream_read_zones(const json_t *hot)
{
    struct mix zones = {0};
    for (; zones.count < json_array_size(hot); zones.count++) {
        const json_t *zone = json_array_get(hot, zones.count);
        zones.parts[zones.count] = (struct mix_part){read_share(json_object_get(zone, "space")),
                                                     read_share(json_object_get(zone, "requests"))};
    }
    struct mix_part sum = sum_zones(hot);
    if (zones.count > 0 && sum.size < MIX_WHOLE)
        zones.parts[zones.count++] =
            (struct mix_part){MIX_WHOLE - sum.size, MIX_WHOLE - sum.requests};
    return zones;
}

uint64_t stream_largest_block(const json_t *stream)
{
    static const char *const keys[] = {"block", "write_block"};
    uint64_t largest_bytes = 0;
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        uint64_t single_bytes = setting_number(stream, keys[i]);
        largest_bytes = MAX(largest_bytes, single_bytes);
        struct mix sizes = stream_read_sizes(json_object_get(stream, keys[i]));
        for (size_t part = 0; part < sizes.count; part++)
            largest_bytes = MAX(largest_bytes, sizes.parts[part].size);
    }
    return largest_bytes;
}
