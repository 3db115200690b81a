/* Conveniences over jansson. Getters take NULL and absent keys, and borrow from the object. Use
 * json_auto_t for scope-bound references. */
#pragma once

#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>

#include "proto/buffer.h"
#include "proto/error.h"

enum { JSON_MAX_NESTING = 32 };

/* An object or array from outside: refuses deep nesting and repeated keys, and skips a BOM. */
json_t *json_parse(const char *text, size_t size, struct error *error);
/* Compact, with reals to 15 digits. */
void json_write(struct buffer *out, const json_t *value);
/* As json_write with sorted keys, so that equal values give equal text. The caller frees it. */
NEVER_NULL char *json_canonical(const json_t *value);

/* NULL if it is not text. */
const char *json_get_text(const json_t *object, const char *key);
/* "" if it is not text. */
NEVER_NULL const char *json_get_text_or_empty(const json_t *object, const char *key);
/* 0 if it is not a whole number. */
int64_t json_get_integer(const json_t *object, const char *key);
/* 0 if it is not a whole number, or is negative. */
uint64_t json_get_count(const json_t *object, const char *key);
/* NaN if it is not a number. */
double json_get_number(const json_t *object, const char *key);
bool json_get_flag(const json_t *object, const char *key);

/* Repairs invalid UTF-8, which jansson would drop. NULL gives null. */
json_t *json_text(const char *text);
/* NaN and the infinities give null. */
json_t *json_number(double value);
/* RFC 3339. 0 gives null. */
json_t *json_time(int64_t wall_ms);
json_t *json_base64(const void *data, size_t size);
bool json_decode_base64(const json_t *value, struct buffer *out, struct error *error);

void json_set_text(json_t *object, const char *key, const char *text);
void json_set_integer(json_t *object, const char *key, int64_t value);
void json_set_count(json_t *object, const char *key, uint64_t value);
void json_set_number(json_t *object, const char *key, double value);
void json_set_flag(json_t *object, const char *key, bool value);

/* Flags and deviations are lists of {code, message}. A code that is there already is not added. */
void json_add_remark(json_t *list, const char *code, const char *format, ...) PRINTF_LIKE(3);
void json_merge_remarks(json_t *list, const json_t *more);

enum member_type {
    MEMBER_TEXT,
    MEMBER_INTEGER,
    MEMBER_NUMBER,
    MEMBER_FLAG,
    MEMBER_LIST,
    MEMBER_OBJECT
};

struct member_spec {
    const char *key; /* NULL ends the table */
    enum member_type type;
    bool required; /* the others may also be null */
};

/* Holds a request to its table: no unknown keys, no missing ones, each of its type. */
bool json_check_members(const json_t *object, const struct member_spec *specs, struct error *error);
/* The words of "a,b, c" as a list of texts. */
NEVER_NULL json_t *json_split_list(const char *text);
