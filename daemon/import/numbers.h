/* Numbers and units as people and spreadsheets write them. */
#pragma once

#include "proto/error.h"

enum decimal_mark {
    MARK_UNKNOWN,
    MARK_LIKELY_POINT, /* 1.234 is a fraction, but 1,234 still needs proof */
    MARK_POINT,
    MARK_COMMA,
};

/* Empty, "n/a", "not stated" and the like. */
bool number_is_absent(const char *text);
/* MARK_POINT or MARK_COMMA if this is a number that shows which it uses, else MARK_UNKNOWN. */
enum decimal_mark number_shows_mark(const char *text);
/* Whether it is a number under either mark. */
bool number_fits(const char *text);
/* 98 000, 1,234.5, 1.234,5, 4.1e2. NaN if it is absent. The mark settles 1,234 and 1.234. */
bool number_parse(const char *text, enum decimal_mark mark, double *value, struct error *error);
/* Splits "3 400 MB/s" and "$59.90". The unit is "" if there is none. */
bool number_parse_with_unit(const char *text, enum decimal_mark mark, double *value,
                            char unit[static 32], struct error *error);

enum quantity { QUANTITY_SPEED, QUANTITY_IOPS, QUANTITY_TIME, QUANTITY_SIZE, QUANTITY_SCORE };

struct known_unit {
    const char *name;
    enum quantity quantity;
    double scale; /* to bytes a second, IOPS, seconds or bytes */
};

/* In any letter case, but Mb/s and its like are bits and so unknown. NULL if it is unknown. */
const struct known_unit *unit_find(const char *text);
/* That of "901 MB/s". NULL for a bare number, and for what is not a number and a known unit. */
const struct known_unit *unit_after_number(const char *text);
