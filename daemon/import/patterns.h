/* POSIX regular expressions over one line, for the readers of text. Letter case is ignored. */
#pragma once

#include <regex.h>
#include <stdbool.h>

#include "proto/memory.h"

enum { MATCH_MAX_PARTS = 20, MATCH_MAX_LINE_BYTES = 4000 };

#define AUTO_PATTERN CLEANUP(regfree)

/* It borrows the line. */
struct match {
    const char *line;
    regmatch_t parts[MATCH_MAX_PARTS];
};

void pattern_compile(regex_t *pattern, const char *expression);
/* A line above the limit, which could take very long, matches nothing. */
bool pattern_find(const regex_t *pattern, const char *line, struct match *match);

bool match_has(const struct match *match, int part);
/* "" for an absent part. The caller frees it. */
NEVER_NULL char *match_text(const struct match *match, int part);
/* With a decimal point or comma. */
double match_number(const struct match *match, int part, double absent);
/* Its first, in lower case, or 0. */
int match_letter(const struct match *match, int part);
