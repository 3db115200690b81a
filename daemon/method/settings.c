#include "daemon/method/settings.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "proto/text.h"

enum { MAX_LIST_VALUES = 128, MAX_COUNTED_POINTS = 1000000 };

#define MAX_IN_FLIGHT_BYTES (2 * GIB)

const char *const setting_pattern_words[] = {"random", "sequential", NULL};

struct spelling {
    const char *unit;
    uint64_t scale;
};

static const struct spelling size_spellings[] = {
    {"TiB", TIB}, {"TB", 1000000000000}, {"GiB", GIB}, {"GB", 1000000000},
    {"MiB", MIB}, {"MB", 1000000},       {"KiB", KIB}, {"B", 1}};
static const struct spelling time_spellings[] = {{"h", NS_PER_HOUR}, {"m", NS_PER_MINUTE},
                                                 {"s", NS_PER_S},    {"ms", NS_PER_MS},
                                                 {"us", 1000},       {"ns", 1}};

/* In the largest unit that is exact. */
static struct figure spell(uint64_t value, const struct spelling *spelling)
{
    while (value % spelling->scale != 0)
        spelling++;
    struct figure figure;
    snprintf(figure.text, sizeof figure.text, "%" PRIu64 "%s", value / spelling->scale,
             spelling->unit);
    return figure;
}

struct figure setting_spell_size(uint64_t bytes)
{
    return bytes == 0 ? (struct figure){"0B"} : spell(bytes, size_spellings);
}

static struct figure spell_time(uint64_t ns)
{
    return ns == 0 ? (struct figure){"0s"} : spell(ns, time_spellings);
}

static json_t *parse_count(const struct setting_spec *spec, const char *text, struct error *error)
{
    uint64_t count = 0;
    return units_parse_count(text, spec->least, spec->most, &count, error)
               ? json_integer((json_int_t)count)
               : NULL;
}

static json_t *parse_flag(const struct setting_spec *spec, const char *text, struct error *error)
{
    bool value = false;
    return units_parse_boolean(text, &value, error) ? json_boolean(value) : NULL;
}

static json_t *parse_word(const struct setting_spec *spec, const char *text, struct error *error)
{
    if (text_find_word(spec->words, text) >= 0)
        return json_text(text);
    AUTO_FREE char *words = text_join_words(spec->words);
    error_write(error, ERROR_INVALID, "\"%.60s\" is not allowed: write %s", text, words);
    return NULL;
}

static json_t *parse_name(const struct setting_spec *spec, const char *text, struct error *error)
{
    return text_check_name(text, "a name", error) ? json_text(text) : NULL;
}

static json_t *parse_block(const struct setting_spec *spec, const char *text, struct error *error)
{
    uint64_t bytes = 0;
    if (!units_parse_size(text, &bytes, error))
        return NULL;
    if (bytes >= spec->least && bytes <= spec->most && bytes % 512 == 0)
        return json_text(setting_spell_size(bytes).text);
    error_write(error, ERROR_INVALID,
                "\"%.60s\" is not allowed: write a multiple of 512B from %s to %s, such as 4KiB",
                text, setting_spell_size(spec->least).text, setting_spell_size(spec->most).text);
    return NULL;
}

static json_t *parse_extent(const struct setting_spec *spec, const char *text, struct error *error)
{
    struct extent extent;
    if (!units_parse_extent(text_equal(text, "0%") ? "0B" : text, &extent, error))
        return NULL;
    if (extent.percent >= 1e-6) {
        /* Without an exponent, which could not be read back. */
        AUTO_BUFFER struct buffer digits = {0};
        buffer_format(&digits, "%.6f", extent.percent);
        while (digits.data[digits.size - 1] == '0')
            buffer_truncate(&digits, digits.size - 1);
        if (digits.data[digits.size - 1] == '.')
            buffer_truncate(&digits, digits.size - 1);
        return json_sprintf("%s%%", digits.data);
    }
    if (extent.percent == 0 && extent.bytes >= spec->least)
        return json_text(setting_spell_size(extent.bytes).text);
    error_write(error, ERROR_INVALID, "\"%.60s\" is too small: write at least %s or 0.000001%%",
                text, setting_spell_size(spec->least).text);
    return NULL;
}

static json_t *parse_duration(const struct setting_spec *spec, const char *text,
                              struct error *error)
{
    uint64_t ns = 0;
    if (!units_parse_duration(text, &ns, error))
        return NULL;
    if (ns >= spec->least && ns <= spec->most)
        return json_text(spell_time(ns).text);
    error_write(error, ERROR_INVALID, "\"%.60s\" is not allowed: write a time from %s to %s", text,
                spell_time(spec->least).text, spell_time(spec->most).text);
    return NULL;
}

static json_t *parse_percent(const struct setting_spec *spec, const char *text, struct error *error)
{
    size_t length = strlen(text);
    if (length > 0 && text[length - 1] == '%') {
        AUTO_FREE char *digits = text_format("%.*s", (int)length - 1, text);
        uint64_t percent = 0;
        if (units_parse_count(text_trim(digits), spec->least, spec->most, &percent, error))
            return json_sprintf("%" PRIu64 "%%", percent);
    }
    error_write(error, ERROR_INVALID,
                "\"%.60s\" is not allowed: write a whole share from %" PRIu64 "%% to %" PRIu64
                "%%, such as 50%%",
                text, spec->least, spec->most);
    return NULL;
}

static json_t *(*const parsers[])(const struct setting_spec *, const char *, struct error *) = {
    [SETTING_COUNT] = parse_count,       [SETTING_FLAG] = parse_flag,
    [SETTING_WORD] = parse_word,         [SETTING_NAME] = parse_name,
    [SETTING_BLOCK] = parse_block,       [SETTING_EXTENT] = parse_extent,
    [SETTING_DURATION] = parse_duration, [SETTING_PERCENT] = parse_percent,
};

static json_t *parse_single(const struct setting_spec *spec, const struct node *node,
                            struct error *error)
{
    if (spec->parse != NULL)
        return spec->parse(node, error);
    const char *text = node_text(node, error);
    if (text == NULL)
        return NULL;
    json_t *value = parsers[spec->type](spec, text, error);
    if (value == NULL)
        node_blame(node, error);
    return value;
}

static bool parse_list(const struct setting_spec *spec, const struct node *node, json_t *values,
                       struct error *error)
{
    if (node->count == 0 || node->count > MAX_LIST_VALUES)
        return error_at_line(error, node->line, "%s: a list holds 1 to %d values, not %zu",
                             spec->key, MAX_LIST_VALUES, node->count);
    for (size_t i = 0; i < node->count; i++) {
        const struct node *item = &node->children[i];
        json_auto_t *value = parse_single(spec, item, error);
        if (value == NULL)
            return false;
        if (setting_includes(values, value))
            return error_at_line(error, item->line, "%s: \"%.60s\" is in the list twice", spec->key,
                                 item->text);
        json_array_append(values, value);
    }
    return true;
}

json_t *setting_parse(const struct setting_spec *spec, const struct node *node, struct error *error)
{
    if (node->type != NODE_LIST || !spec->list)
        return parse_single(spec, node, error);
    json_auto_t *values = json_array();
    if (!parse_list(spec, node, values, error))
        return NULL;
    return json_incref(json_array_size(values) == 1 ? json_array_get(values, 0) : values);
}

static json_t *parse_fallback(const struct setting_spec *spec, struct error *error)
{
    if (!spec->list || strchr(spec->fallback, ' ') == NULL)
        return parsers[spec->type](spec, spec->fallback, error);
    json_t *values = json_array();
    AUTO_FREE char *words = memory_copy_text(spec->fallback);
    for (char *rest = words; rest != NULL;)
        json_array_append_new(values, parsers[spec->type](spec, strsep(&rest, " "), error));
    return values;
}

bool settings_parse(const struct setting_spec *specs, const struct node *map, const json_t *method,
                    json_t *settings, struct error *error)
{
    for (const struct setting_spec *spec = specs; spec->key != NULL; spec++) {
        const struct node *node = node_find(map, spec->key);
        json_t *value = NULL;
        if (node != NULL)
            value = setting_parse(spec, node, error);
        else if (spec->required)
            return error_at_line(error, map->line, "%s: this kind of test needs it", spec->key);
        else if (spec->inherited && json_object_get(method, spec->key) != NULL)
            value = json_deep_copy(json_object_get(method, spec->key));
        else if (spec->fallback != NULL)
            value = parse_fallback(spec, error);
        else
            continue;
        if (value == NULL)
            return false;
        json_object_set_new(settings, spec->key, value);
    }
    return true;
}

bool setting_includes(const json_t *values, const json_t *value)
{
    for (size_t i = 0; i < json_array_size(values); i++)
        if (json_equal(json_array_get(values, i), value))
            return true;
    return json_equal(values, value);
}

/* A list of groups, such as streams, is one value. */
static size_t count_swept(const json_t *value)
{
    return json_is_object(json_array_get(value, 0)) ? 0 : json_array_size(value);
}

size_t settings_count_points(const json_t *settings)
{
    size_t count = 1;
    const char *key;
    json_t *value;
    json_object_foreach ((json_t *)settings, key, value)
        if (count_swept(value) > 0 && count < MAX_COUNTED_POINTS)
            count *= json_array_size(value);
    return count;
}

json_t *settings_point(const struct setting_spec *specs, const json_t *settings, size_t index)
{
    json_t *point = json_deep_copy(settings);
    size_t stride = settings_count_points(settings);
    for (const struct setting_spec *spec = specs; spec->key != NULL; spec++) {
        const json_t *values = json_object_get(settings, spec->key);
        size_t count = count_swept(values);
        if (count == 0)
            continue;
        stride /= count;
        json_object_set_new(point, spec->key,
                            json_deep_copy(json_array_get(values, index / stride % count)));
    }
    return point;
}

bool settings_check_buffers(int line, uint64_t in_flight_bytes, struct error *error)
{
    if (in_flight_bytes <= MAX_IN_FLIGHT_BYTES)
        return true;
    return error_at_line(error, line,
                         "block, depth and threads need %s of buffers together; at most %s is "
                         "allowed",
                         units_format_size((double)in_flight_bytes, UNITS_BINARY).text,
                         units_format_size(MAX_IN_FLIGHT_BYTES, UNITS_BINARY).text);
}

static uint64_t largest_number(const json_t *value)
{
    uint64_t number = (uint64_t)json_integer_value(value);
    struct error unused;
    const char *text = json_string_value(value);
    if (text != NULL && !units_parse_size(text, &number, &unused))
        units_parse_duration(text, &number, &unused);
    for (size_t i = 0; i < json_array_size(value); i++) {
        uint64_t item = largest_number(json_array_get(value, i));
        number = item > number ? item : number;
    }
    return number;
}

uint64_t setting_number(const json_t *settings, const char *key)
{
    return largest_number(json_object_get(settings, key));
}

struct extent setting_extent(const json_t *settings, const char *key)
{
    struct extent extent;
    struct error unused;
    units_parse_extent(json_get_text_or_empty(settings, key), &extent, &unused);
    return extent;
}

enum step_pattern setting_pattern(const json_t *settings)
{
    return text_equal(json_get_text(settings, "pattern"), "sequential") ? PATTERN_SEQUENTIAL
                                                                        : PATTERN_RANDOM;
}
