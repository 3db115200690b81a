/* A struct's wire form, declared once as a table that drives both directions. A member that is zero
 * is left out, and an absent key reads as zero, so that either side may learn new fields. */
#pragma once

#include <stddef.h>

#include "proto/json.h"

enum field_type {
    FIELD_COUNT,     /* uint64_t, at most INT64_MAX */
    FIELD_FLAG,      /* bool */
    FIELD_TEXT,      /* char[] */
    FIELD_WORD,      /* an enum, written as one of its words, even when zero */
    FIELD_MIX,       /* struct mix, as [[size, requests], ...] */
    FIELD_HISTOGRAM, /* an owning struct histogram *, packed and in Base64 */
};

struct field {
    const char *key; /* NULL ends the table */
    enum field_type type;
    size_t offset, size;
    const char *const *words;
};

#define FIELD_NAMED(key, owner, member, type, words)                                               \
    {                                                                                              \
        key, type, offsetof(owner, member), sizeof(((owner *)0)->member), words                    \
    }
#define FIELD(owner, member, type, words) FIELD_NAMED(#member, owner, member, type, words)

json_t *fields_to_json(const struct field *fields, const void *object);
bool fields_from_json(const struct field *fields, const json_t *json, void *object,
                      struct error *error);
