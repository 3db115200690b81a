/* Sets a CrystalDiskMark-style figure against what the same run measured for the same kind of
 * access once the drive's cache was no help. */
#include <math.h>

#include "daemon/method/kind.h"
#include "proto/text.h"

static bool counts(const json_t *result, const char *kind)
{
    return text_equal(json_get_text(result, "kind"), kind) &&
           text_equal(json_get_text(result, "state"), "done") && !json_get_flag(result, "excluded");
}

static double metric(const json_t *result, const char *name)
{
    return json_get_number(json_object_get(result, "metrics"), name);
}

static bool is_random(const json_t *point, uint64_t read_percent, uint64_t block_bytes,
                      uint64_t depth)
{
    return setting_pattern(point) == PATTERN_RANDOM &&
           json_get_count(point, "read_percent") == read_percent &&
           json_get_count(point, "block_bytes") == block_bytes &&
           json_get_count(point, "depth") * json_get_count(point, "threads") == depth;
}

static bool evicts(const json_t *result)
{
    struct extent evict = setting_extent(json_object_get(result, "definition"), "evict");
    return evict.bytes > 0 || evict.percent > 0;
}

static bool repeats_load(const json_t *point, const json_t *other)
{
    return counts(other, "io") && json_equal(point, json_object_get(other, "point"));
}

/* Each of these gives the other result's speed, or NaN if it has none to match the point. */
static double sustained_speed(const json_t *point, const json_t *other)
{
    const json_t *definition = json_object_get(other, "definition");
    uint64_t block_bytes = setting_number(definition, "block");
    if (counts(other, "linear-write") && setting_pattern(point) == PATTERN_SEQUENTIAL &&
        json_get_count(point, "read_percent") == 0)
        return metric(other, "sustained_bytes_per_s");
    if (counts(other, "degradation") &&
        is_random(point, 0, block_bytes, setting_number(definition, "depth")))
        return metric(other, "steady_iops") * (double)block_bytes;
    /* A timed write may never leave the cache, so only a read counts as sustained. */
    if (json_get_count(point, "read_percent") == 100 && repeats_load(point, other) &&
        !evicts(other))
        return metric(other, "bytes_per_s");
    return NAN;
}

static double evicted_speed(const json_t *point, const json_t *other)
{
    if (counts(other, "slc-read") && is_random(point, 100, 4 * KIB, 1))
        return metric(other, "evicted_bytes_per_s");
    return repeats_load(point, other) && evicts(other) ? metric(other, "bytes_per_s") : NAN;
}

static void relate(json_t *row, const json_t *results, const char *word,
                   double (*speed_of)(const json_t *, const json_t *))
{
    for (size_t i = 0; i < json_array_size(results); i++) {
        const json_t *other = json_array_get(results, i);
        double speed = speed_of(json_object_get(row, "point"), other);
        double ratio = metric(row, "bytes_per_s") / speed;
        if (!isfinite(ratio))
            continue;
        AUTO_FREE char *name = text_format("%s_ratio", word);
        outcome_metric(row, name, ratio);
        outcome_say(row, " That is %.2f times the %s %s of the test %s.", ratio, word,
                    units_format_speed(speed, UNITS_DECIMAL).text,
                    json_get_text_or_empty(other, "test"));
        return;
    }
}

bool method_relates(const json_t *result)
{
    return text_equal(json_get_text(result, "kind"), "crystal") &&
           text_equal(json_get_text(result, "state"), "done");
}

void method_relate(json_t *result, const json_t *run_results)
{
    if (!method_relates(result))
        return;
    relate(result, run_results, "sustained", sustained_speed);
    relate(result, run_results, "evicted", evicted_speed);
}
