/* A drive's spec sheet: what its maker claims, what the lab found, and what it costs. */
#pragma once

#include "proto/json.h"

enum spec_type {
    SPEC_TEXT,
    SPEC_FLAG,
    SPEC_AMOUNT, /* a number above 0 */
    SPEC_CURRENCY,
    SPEC_DATE,
    SPEC_TAGS,
    SPEC_EXTRAS,
};

struct spec_entry {
    const char *key; /* NULL ends the table */
    enum spec_type type;
};

extern const struct spec_entry spec_sheet_entries[];

/* Merges the changes into the sheet; null removes a key. After a failure the sheet is of no use. */
bool spec_sheet_apply(json_t *sheet, const json_t *changes, struct error *error);
