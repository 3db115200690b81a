#include "daemon/lab/library/naming.h"

#include <string.h>

enum { MAX_LABEL_BYTES = 200, MAX_TAGS = 50, MAX_TAG_BYTES = 100, MAX_NOTE_BYTES = 10000 };

bool naming_settle_label(const char **label, struct error *error)
{
    if (*label == NULL)
        return true;
    if (strlen(*label) > MAX_LABEL_BYTES)
        return error_set(error, ERROR_INVALID, "a label may have %d bytes", MAX_LABEL_BYTES);
    if ((*label)[strspn(*label, " \t\r\n")] == '\0')
        *label = NULL;
    return true;
}

bool naming_are_tags(const json_t *value)
{
    for (size_t i = 0; i < json_array_size(value); i++) {
        size_t bytes = json_string_length(json_array_get(value, i));
        if (bytes == 0 || bytes > MAX_TAG_BYTES)
            return false;
    }
    return json_is_array(value) && json_array_size(value) <= MAX_TAGS;
}

json_t *naming_distinct_tags(const json_t *tags)
{
    json_auto_t *seen = json_object();
    json_t *distinct = json_array();
    size_t index;
    json_t *tag;
    json_array_foreach (tags, index, tag) {
        if (json_object_get(seen, json_string_value(tag)) == NULL)
            json_array_append(distinct, tag);
        json_object_set(seen, json_string_value(tag), tag);
    }
    return distinct;
}

bool naming_check_note(const json_t *request, struct error *error)
{
    if (json_string_length(json_object_get(request, "note")) > MAX_NOTE_BYTES)
        return error_set(error, ERROR_INVALID, "a note may have %d bytes", MAX_NOTE_BYTES);
    return true;
}
