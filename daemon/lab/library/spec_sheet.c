#include "daemon/lab/library/spec_sheet.h"

#include <string.h>
#include <time.h>

#include "daemon/lab/library/naming.h"
#include "proto/text.h"
#include "proto/units.h"

enum { MAX_TEXT_BYTES = 10000, MOST_EXTRAS = 50, EXTRA_NAME_BYTES = 100, EXTRA_TEXT_BYTES = 500 };

const struct spec_entry spec_sheet_entries[] = {
    {"part_number", SPEC_TEXT},
    {"form_factor", SPEC_TEXT},
    {"heatsink", SPEC_FLAG},
    {"claimed_controller", SPEC_TEXT},
    {"found_controller", SPEC_TEXT},
    {"claimed_nand", SPEC_TEXT},
    {"found_nand", SPEC_TEXT},
    {"claimed_read_bytes_per_s", SPEC_AMOUNT},
    {"claimed_write_bytes_per_s", SPEC_AMOUNT},
    {"claimed_read_iops", SPEC_AMOUNT},
    {"claimed_write_iops", SPEC_AMOUNT},
    {"tbw_bytes", SPEC_AMOUNT},
    {"warranty_years", SPEC_AMOUNT},
    {"price", SPEC_AMOUNT},
    {"currency", SPEC_CURRENCY},
    {"price_date", SPEC_DATE},
    {"tags", SPEC_TAGS},
    {"notes", SPEC_TEXT},
    {"extra", SPEC_EXTRAS},
    {0},
};

static bool is_date(const char *text)
{
    struct tm parts = {0};
    char written[16] = "";
    if (text == NULL || strptime(text, "%Y-%m-%d", &parts) == NULL)
        return false;
    timegm(&parts); /* turns 30 February into a day in March */
    strftime(written, sizeof written, "%Y-%m-%d", &parts);
    return strlen(text) == strlen("2026-01-31") && text_equal(written, text);
}

static bool are_extras(const json_t *value)
{
    const char *name;
    const json_t *text;
    json_object_foreach ((json_t *)value, name, text) {
        if (name[strspn(name, " ")] == '\0' || strlen(name) > EXTRA_NAME_BYTES)
            return false;
        if (!json_is_string(text) || json_string_length(text) > EXTRA_TEXT_BYTES)
            return false;
    }
    return json_is_object(value) && json_object_size(value) <= MOST_EXTRAS;
}

/* NULL if the value will do. */
static const char *what_is_wanted(enum spec_type type, const json_t *value)
{
    const char *text = json_string_value(value);
    switch (type) {
    case SPEC_TEXT:
        return text != NULL && strlen(text) <= MAX_TEXT_BYTES ? NULL
                                                              : "text of at most 10,000 bytes";
    case SPEC_FLAG:
        return json_is_boolean(value) ? NULL : "true or false";
    case SPEC_AMOUNT:
        if (json_number_value(value) <= 0)
            return "a number above 0";
        return units_is_figure(json_number_value(value)) ? NULL : "a number " UNITS_FIGURE_RANGE;
    case SPEC_CURRENCY:
        return json_string_length(value) == 3 && strspn(text, "ABCDEFGHIJKLMNOPQRSTUVWXYZ") == 3
                   ? NULL
                   : "a code of three capitals, such as USD";
    case SPEC_DATE:
        return is_date(text) ? NULL : "a date such as 2026-01-31";
    case SPEC_EXTRAS:
        return are_extras(value) ? NULL
                                 : "up to 50 texts of 500 bytes, each under a name of 1 to 100";
    case SPEC_TAGS:
        return naming_are_tags(value) ? NULL : NAMING_TAGS_WANTED;
    }
    return NULL;
}

static const struct spec_entry *find_entry(const char *key, struct error *error)
{
    AUTO_BUFFER struct buffer keys = {0};
    for (const struct spec_entry *entry = spec_sheet_entries; entry->key != NULL; entry++) {
        if (text_equal(entry->key, key))
            return entry;
        buffer_format(&keys, "%s%s", keys.size > 0 ? ", " : "", entry->key);
    }
    error_set(error, ERROR_INVALID, "unknown key \"%.60s\" in the spec sheet; allowed: %s", key,
              buffer_text(&keys));
    return NULL;
}

bool spec_sheet_apply(json_t *sheet, const json_t *changes, struct error *error)
{
    const char *key;
    json_t *value;
    json_object_foreach ((json_t *)changes, key, value) {
        const struct spec_entry *entry = find_entry(key, error);
        if (entry == NULL)
            return false;
        if (json_is_null(value) || text_equal(json_string_value(value), "")) {
            json_object_del(sheet, key);
            continue;
        }
        const char *wanted = what_is_wanted(entry->type, value);
        if (wanted != NULL)
            return error_set(error, ERROR_INVALID, "\"%s\" must be %s, or null", key, wanted);
        if (entry->type == SPEC_TAGS)
            json_object_set_new(sheet, key, naming_distinct_tags(value));
        else
            json_object_set(sheet, key, value);
    }
    if (json_object_get(sheet, "price") == NULL || json_object_get(sheet, "currency") != NULL)
        return true;
    return error_set(error, ERROR_INVALID, "a \"price\" needs its \"currency\", such as USD");
}
