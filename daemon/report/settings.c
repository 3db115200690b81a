#include "daemon/report/settings.h"

#include <string.h>

#include "proto/units.h"

static bool ends_with(const char *key, const char *ending)
{
    size_t key_length = strlen(key), ending_length = strlen(ending);
    return key_length > ending_length && strcmp(key + key_length - ending_length, ending) == 0;
}

void settings_add_name(struct buffer *out, const char *key)
{
    static const char *const unit_endings[] = {"_bytes", "_ns", "_percent", "_iops",
                                               "_bytes_per_s"};
    size_t length = strlen(key);
    for (size_t i = 0; i < COUNT_OF(unit_endings); i++)
        if (ends_with(key, unit_endings[i]))
            length -= strlen(unit_endings[i]);
    for (size_t i = 0; i < length; i++)
        buffer_add_char(out, (char)(key[i] == '_' ? ' ' : key[i]));
}

static void add_number(struct buffer *out, const char *key, double number)
{
    if (ends_with(key, "_bytes"))
        buffer_add_text(out, units_format_size(number, UNITS_BINARY).text);
    else if (ends_with(key, "_bytes_per_s"))
        buffer_format(out, "%s/s", units_format_size(number, UNITS_BINARY).text);
    else if (ends_with(key, "_iops"))
        buffer_format(out, "%s IOPS", units_format_number(number).text);
    else if (ends_with(key, "_ns"))
        buffer_add_text(out, units_format_duration(number).text);
    else
        buffer_format(out, "%.15g%s", number, ends_with(key, "_percent") ? "%" : "");
}

void settings_add_value(struct buffer *out, const char *key, const json_t *value)
{
    if (json_is_string(value)) {
        buffer_add_text(out, json_string_value(value));
    } else if (json_is_number(value)) {
        add_number(out, key, json_number_value(value));
    } else if (json_is_boolean(value)) {
        buffer_add_text(out, json_is_true(value) ? "yes" : "no");
    } else if (json_is_array(value)) {
        for (size_t i = 0; i < json_array_size(value); i++) {
            buffer_add_text(out, i > 0 ? " / " : "");
            settings_add_value(out, key, json_array_get(value, i));
        }
    } else if (json_is_object(value)) {
        AUTO_BUFFER struct buffer members = {0};
        settings_add_all(&members, value, NULL);
        buffer_format(out, "(%s)", buffer_text(&members));
    } else {
        buffer_add_text(out, "not set");
    }
}

void settings_add_all(struct buffer *out, const json_t *settings, const json_t *except)
{
    const char *key;
    const json_t *value;
    json_object_foreach ((json_t *)settings, key, value) {
        if (json_is_null(value) || json_object_get(except, key) != NULL)
            continue;
        buffer_add_text(out, out->size > 0 ? ", " : "");
        settings_add_name(out, key);
        buffer_add_char(out, ' ');
        settings_add_value(out, key, value);
    }
}

static void add_difference(struct buffer *out, const char *key, const json_t *own,
                           const json_t *other)
{
    if (json_is_object(own) && json_is_object(other)) {
        settings_add_differences(out, own, other);
        return;
    }
    buffer_add_text(out, out->size > 0 ? "; " : "");
    settings_add_name(out, key);
    buffer_add_text(out, " is ");
    settings_add_value(out, key, own);
    if (other == NULL || json_is_null(other)) {
        buffer_add_text(out, ", which the others do not set");
        return;
    }
    buffer_add_text(out, ", not ");
    settings_add_value(out, key, other);
}

void settings_add_differences(struct buffer *out, const json_t *own, const json_t *others)
{
    const char *key;
    const json_t *value;
    json_object_foreach ((json_t *)own, key, value)
        if (!json_equal(value, json_object_get(others, key)))
            add_difference(out, key, value, json_object_get(others, key));
    json_object_foreach ((json_t *)others, key, value)
        if (json_object_get(own, key) == NULL)
            add_difference(out, key, NULL, value);
}
