/* Numbers as text, and the units that they are shown in. A large comparison has several
 * hundred thousand of them, which is too many for printf. */
#pragma once

#include "daemon/method/method.h"
#include "proto/units.h"

enum { NUMBER_MAX_BYTES = 40, EXACT_DIGITS = 15 };

/* By enum unit_system; NULL ends it. */
extern const char *const unit_system_names[];

/* Writes a finite number as in JSON, to this many significant digits but with all the whole ones.
 * It needs NUMBER_MAX_BYTES, and returns the end, where it puts no NUL. */
char *number_put(char *out, double value, int digits);
void number_add(struct buffer *out, double value, int digits);
/* 12,345.60 */
struct figure number_format_fixed(double value, int decimals);
/* "+12%" for 112 percent of something; "" for NaN. */
struct figure number_format_change(double percent);
/* In whole percent, and never "0%" for more than nothing. */
struct figure number_format_share(double percent);

/* The smallest and the largest size among some values, zeros and NaN aside. Starts as {0}. */
struct spread {
    double least, most;
};

void spread_add(struct spread *spread, double value);

/* How values that stand together are shown: value / divisor, with so many decimals. */
struct scale {
    const char *unit;
    double divisor;
    int decimals;
};

struct scale scale_choose(enum metric_unit unit, enum unit_system system, struct spread spread);
