#include "daemon/method/limits/points.h"

#include <math.h>

#include "proto/text.h"
#include "proto/units.h"

const json_t *point_find_setting(const json_t *point, const json_t *definition, const char *key)
{
    static const char *const endings[] = {"", "_bytes", "_ns", "_percent"};
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        AUTO_FREE char *name = text_format("%s%s", key, endings[i]);
        if (json_object_get(point, name) != NULL)
            return json_object_get(point, name);
    }
    return json_object_get(definition, key);
}

/* Of a count, a size, a time or a percentage; else NaN. */
static double read_amount(const char *text)
{
    struct error unused;
    uint64_t whole = 0;
    if (units_parse_size(text, &whole, &unused))
        return (double)whole;
    if (units_parse_duration(text, &whole, &unused))
        return (double)whole;
    char *rest;
    double number = strtod(text, &rest);
    return rest != text && (rest[0] == '\0' || text_equal(rest, "%")) ? number : NAN;
}

bool point_value_is(const json_t *value, const char *written)
{
    /* A setting that is 0, such as `occupied`, may be left out of a point. */
    if (value == NULL)
        return read_amount(written) == 0;
    if (json_is_boolean(value))
        return text_equal(written, json_is_true(value) ? "true" : "false");
    if (json_is_number(value))
        return json_number_value(value) == read_amount(written);
    const char *text = json_string_value(value);
    return text != NULL && (text_equal(text, written) || read_amount(text) == read_amount(written));
}

static bool is_among(const json_t *value, const json_t *wanted)
{
    for (size_t i = 0; i < json_array_size(wanted); i++)
        if (point_value_is(value, json_string_value(json_array_get(wanted, i))))
            return true;
    return false;
}

bool point_is_at(const json_t *point, const json_t *definition, const json_t *at)
{
    const char *key;
    const json_t *wanted;
    json_object_foreach ((json_t *)at, key, wanted)
        if (!is_among(point_find_setting(point, definition, key), wanted))
            return false;
    return true;
}

const char *point_find_claim(const json_t *point, const char *metric)
{
    static const struct {
        const char *metric, *pattern; /* no pattern: the metric itself tells the load */
        int read_percent;
        const char *key;
    } claims[] = {
        {"bytes_per_s", "sequential", 100, "claimed_read_bytes_per_s"},
        {"bytes_per_s", "sequential", 0, "claimed_write_bytes_per_s"},
        {"iops", "random", 100, "claimed_read_iops"},
        {"iops", "random", 0, "claimed_write_iops"},
        {"slc_bytes_per_s", .key = "claimed_write_bytes_per_s"},
        {"sustained_bytes_per_s", .key = "claimed_write_bytes_per_s"},
        {"slc_iops", .key = "claimed_write_iops"},
        {"direct_iops", .key = "claimed_write_iops"},
        {"steady_iops", .key = "claimed_write_iops"},
        {"written_bytes", .key = "tbw_bytes"},
        {"projected_life_bytes", .key = "tbw_bytes"},
    };
    for (size_t i = 0; i < COUNT_OF(claims); i++) {
        bool same_load = text_equal(json_get_text(point, "pattern"), claims[i].pattern) &&
                         json_get_number(point, "read_percent") == claims[i].read_percent;
        if (text_equal(metric, claims[i].metric) && (claims[i].pattern == NULL || same_load))
            return claims[i].key;
    }
    return NULL;
}
