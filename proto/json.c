#include "proto/json.h"

#include <math.h>
#include <sodium.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "proto/clock.h"
#include "proto/text.h"

#define WRITE_FLAGS (JSON_COMPACT | JSON_ENCODE_ANY | JSON_REAL_PRECISION(15))

static bool nests_too_deep(const char *text, size_t size)
{
    int depth = 0;
    bool quoted = false;
    for (size_t at = 0; at < size && depth <= JSON_MAX_NESTING; at++) {
        if (text[at] == '"')
            quoted = !quoted;
        else if (quoted)
            at += text[at] == '\\';
        else if (text[at] == '[' || text[at] == '{')
            depth++;
        else if (text[at] == ']' || text[at] == '}')
            depth--;
    }
    return depth > JSON_MAX_NESTING;
}

json_t *json_parse(const char *text, size_t size, struct error *error)
{
    if (size >= 3 && memcmp(text, "\xef\xbb\xbf", 3) == 0) {
        text += 3;
        size -= 3;
    }
    if (nests_too_deep(text, size)) {
        error_set(error, ERROR_MALFORMED, "the JSON is nested deeper than %d levels",
                  JSON_MAX_NESTING);
        return NULL;
    }
    json_error_t fault;
    json_t *value = json_loadb(size > 0 ? text : "", size, JSON_REJECT_DUPLICATES, &fault);
    if (value == NULL) {
        error_at_line(error, fault.line, "not JSON: %s", fault.text);
        error->kind = ERROR_MALFORMED;
    }
    return value;
}

static int write_piece(const char *piece, size_t size, void *out)
{
    buffer_add(out, piece, size);
    return 0;
}

void json_write(struct buffer *out, const json_t *value)
{
    json_dump_callback(value != NULL ? value : json_null(), write_piece, out, WRITE_FLAGS);
}

char *json_canonical(const json_t *value)
{
    struct buffer out = {0};
    json_dump_callback(value != NULL ? value : json_null(), write_piece, &out,
                       WRITE_FLAGS | JSON_SORT_KEYS);
    return buffer_take(&out);
}

const char *json_get_text(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

const char *json_get_text_or_empty(const json_t *object, const char *key)
{
    const char *text = json_get_text(object, key);
    return text != NULL ? text : "";
}

int64_t json_get_integer(const json_t *object, const char *key)
{
    return json_integer_value(json_object_get(object, key));
}

uint64_t json_get_count(const json_t *object, const char *key)
{
    int64_t value = json_get_integer(object, key);
    return value > 0 ? (uint64_t)value : 0;
}

double json_get_number(const json_t *object, const char *key)
{
    const json_t *value = json_object_get(object, key);
    return json_is_number(value) ? json_number_value(value) : NAN;
}

bool json_get_flag(const json_t *object, const char *key)
{
    const json_t *value = json_object_get(object, key);
    return json_is_true(value);
}

json_t *json_text(const char *text)
{
    if (text == NULL)
        return json_null();
    json_t *value = json_string(text);
    if (value != NULL)
        return value;
    AUTO_FREE char *repaired = text_repair_utf8(text, strlen(text));
    return json_string(repaired);
}

json_t *json_number(double value)
{
    return isfinite(value) ? json_real(value) : json_null();
}

json_t *json_time(int64_t wall_ms)
{
    return wall_ms != 0 ? json_string(clock_format(wall_ms).text) : json_null();
}

json_t *json_base64(const void *data, size_t size)
{
    size_t room = sodium_base64_encoded_len(size, sodium_base64_VARIANT_ORIGINAL);
    AUTO_FREE char *text = memory_new(room, 1);
    return json_string_nocheck(
        sodium_bin2base64(text, room, data, size, sodium_base64_VARIANT_ORIGINAL));
}

bool json_decode_base64(const json_t *value, struct buffer *out, struct error *error)
{
    size_t length = json_string_length(value);
    size_t size = 0;
    if (!json_is_string(value) ||
        sodium_base642bin((unsigned char *)buffer_reserve(out, length), length,
                          json_string_value(value), length, NULL, &size, NULL,
                          sodium_base64_VARIANT_ORIGINAL) != 0)
        return error_set(error, ERROR_INVALID, "expected base64 text");
    buffer_commit(out, size);
    return true;
}

void json_set_text(json_t *object, const char *key, const char *text)
{
    json_object_set_new(object, key, json_text(text));
}

void json_set_integer(json_t *object, const char *key, int64_t value)
{
    json_object_set_new(object, key, json_integer(value));
}

void json_set_count(json_t *object, const char *key, uint64_t value)
{
    json_set_integer(object, key, value <= INT64_MAX ? (int64_t)value : INT64_MAX);
}

void json_set_number(json_t *object, const char *key, double value)
{
    json_object_set_new(object, key, json_number(value));
}

void json_set_flag(json_t *object, const char *key, bool value)
{
    json_object_set_new(object, key, json_boolean(value));
}

void json_add_remark(json_t *list, const char *code, const char *format, ...)
{
    for (size_t i = 0; i < json_array_size(list); i++)
        if (text_equal(json_get_text(json_array_get(list, i), "code"), code))
            return;
    char message[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    json_array_append_new(
        list, json_pack("{s:o, s:o}", "code", json_text(code), "message", json_text(message)));
}

void json_merge_remarks(json_t *list, const json_t *more)
{
    for (size_t i = 0; i < json_array_size(more); i++) {
        const json_t *remark = json_array_get(more, i);
        json_add_remark(list, json_get_text_or_empty(remark, "code"), "%s",
                        json_get_text_or_empty(remark, "message"));
    }
}

static bool has_type(const json_t *value, enum member_type type)
{
    switch (type) {
    case MEMBER_TEXT:
        return json_is_string(value);
    case MEMBER_INTEGER:
        return json_is_integer(value);
    case MEMBER_NUMBER:
        return json_is_number(value);
    case MEMBER_FLAG:
        return json_is_boolean(value);
    case MEMBER_LIST:
        return json_is_array(value);
    case MEMBER_OBJECT:
        return json_is_object(value);
    }
    return false;
}

static bool check_key(const char *key, const struct member_spec *specs, struct error *error)
{
    AUTO_BUFFER struct buffer allowed = {0};
    for (const struct member_spec *spec = specs; spec->key != NULL; spec++)
        if (text_equal(spec->key, key))
            return true;
    for (const struct member_spec *spec = specs; spec->key != NULL; spec++)
        buffer_format(&allowed, "%s%s", spec == specs ? "" : ", ", spec->key);
    return error_set(error, ERROR_INVALID, "unknown key \"%.60s\"; allowed: %s", key,
                     buffer_text(&allowed));
}

bool json_check_members(const json_t *object, const struct member_spec *specs, struct error *error)
{
    static const char *const type_names[] = {
        [MEMBER_TEXT] = "text",       [MEMBER_INTEGER] = "a whole number",
        [MEMBER_NUMBER] = "a number", [MEMBER_FLAG] = "true or false",
        [MEMBER_LIST] = "a list",     [MEMBER_OBJECT] = "an object"};
    if (!json_is_object(object))
        return error_set(error, ERROR_INVALID, "expected a JSON object");
    const char *key;
    json_t *value;
    json_object_foreach ((json_t *)object, key, value)
        if (!check_key(key, specs, error))
            return false;
    for (const struct member_spec *spec = specs; spec->key != NULL; spec++) {
        value = json_object_get(object, spec->key);
        bool absent = value == NULL || json_is_null(value);
        if (absent && spec->required)
            return error_set(error, ERROR_INVALID, "\"%s\" is missing: give %s", spec->key,
                             type_names[spec->type]);
        if (!absent && !has_type(value, spec->type))
            return error_set(error, ERROR_INVALID, "\"%s\" must be %s", spec->key,
                             type_names[spec->type]);
    }
    return true;
}

json_t *json_split_list(const char *text)
{
    json_t *words = json_array();
    AUTO_FREE char *copy = memory_copy_text(text);
    for (char *rest = copy, *word; (word = strsep(&rest, ", ")) != NULL;)
        if (word[0] != '\0')
            json_array_append_new(words, json_text(word));
    return words;
}
