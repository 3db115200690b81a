#include "proto/fields.h"

#include "proto/histogram.h"
#include "proto/step_load.h"
#include "proto/text.h"

static json_t *write_mix(const struct mix *mix)
{
    json_t *parts = mix->count > 0 ? json_array() : NULL;
    for (size_t i = 0; i < mix->count; i++)
        json_array_append_new(
            parts, json_pack("[i, i]", (int)mix->parts[i].size, (int)mix->parts[i].requests));
    return parts;
}

static bool read_mix(const json_t *parts, struct mix *mix)
{
    if (!json_is_array(parts) || json_array_size(parts) > MIX_MAX_PARTS)
        return false;
    for (mix->count = 0; mix->count < json_array_size(parts); mix->count++) {
        json_int_t size = 0, requests = 0;
        if (json_unpack(json_array_get(parts, mix->count), "[I, I!]", &size, &requests) != 0)
            return false;
        if (size < 0 || size > INT32_MAX || requests < 0 || requests > MIX_WHOLE)
            return false;
        mix->parts[mix->count] = (struct mix_part){(uint32_t)size, (uint32_t)requests};
    }
    return true;
}

static json_t *write_histogram(const struct histogram *histogram)
{
    if (histogram == NULL || histogram->count == 0)
        return NULL;
    AUTO_BUFFER struct buffer packed = {0};
    histogram_pack(histogram, &packed);
    return json_base64(packed.data, packed.size);
}

static bool read_histogram(const json_t *value, struct histogram **histogram)
{
    struct error ignored;
    AUTO_BUFFER struct buffer packed = {0};
    if (!json_decode_base64(value, &packed, &ignored))
        return false;
    return histogram_unpack(packed.data, packed.size, histogram_at(histogram), &ignored);
}

static json_t *write_field(const struct field *field, const void *member)
{
    switch (field->type) {
    case FIELD_COUNT:
        return *(const uint64_t *)member != 0 ? json_integer(*(const int64_t *)member) : NULL;
    case FIELD_FLAG:
        return *(const bool *)member ? json_true() : NULL;
    case FIELD_TEXT:
        return *(const char *)member != '\0' ? json_text(member) : NULL;
    case FIELD_WORD:
        return json_string(field->words[*(const unsigned *)member]);
    case FIELD_MIX:
        return write_mix(member);
    case FIELD_HISTOGRAM:
        return write_histogram(*(struct histogram *const *)member);
    }
    return NULL;
}

json_t *fields_to_json(const struct field *fields, const void *object)
{
    json_t *json = json_object();
    for (const struct field *field = fields; field->key != NULL; field++) {
        json_t *value = write_field(field, (const char *)object + field->offset);
        if (value != NULL)
            json_object_set_new(json, field->key, value);
    }
    return json;
}

static bool read_field(const struct field *field, const json_t *value, void *member)
{
    switch (field->type) {
    case FIELD_COUNT:
        *(uint64_t *)member = (uint64_t)json_integer_value(value);
        return json_is_integer(value) && json_integer_value(value) >= 0;
    case FIELD_FLAG:
        *(bool *)member = json_is_true(value);
        return json_is_boolean(value);
    case FIELD_TEXT:
        if (!json_is_string(value) || json_string_length(value) >= field->size)
            return false;
        text_copy(member, field->size, json_string_value(value));
        return true;
    case FIELD_WORD: {
        int index = text_find_word(field->words, json_string_value(value));
        *(unsigned *)member = index >= 0 ? (unsigned)index : 0;
        return index >= 0;
    }
    case FIELD_MIX:
        return read_mix(value, member);
    case FIELD_HISTOGRAM:
        return read_histogram(value, member);
    }
    return false;
}

bool fields_from_json(const struct field *fields, const json_t *json, void *object,
                      struct error *error)
{
    if (!json_is_object(json))
        return error_set(error, ERROR_INVALID, "expected a JSON object");
    for (const struct field *field = fields; field->key != NULL; field++) {
        const json_t *value = json_object_get(json, field->key);
        if (value == NULL || json_is_null(value) ||
            read_field(field, value, (char *)object + field->offset))
            continue;
        AUTO_FREE char *written = json_canonical(value);
        return error_set(error, ERROR_INVALID, "\"%s\" cannot be %.80s in this version", field->key,
                         written);
    }
    return true;
}
