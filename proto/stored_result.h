/* A result as it passes from the store to the method, which do not know each other. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "proto/buffer.h"

/* Names with their numbers, end to end: a comparison reads a hundred thousand, too many to make
 * an object of each. */
struct packed_numbers {
    const char *data;
    size_t size;
};

/* It borrows all that it points to. Documents are JSON with sorted keys. */
struct stored_result {
    int64_t id, run, attempt, repeat;
    int version;      /* of the analysis; 0 if there was none */
    int64_t pause_ns; /* -1 if there was none */
    const char *test, *kind, *title, *state;
    const char *point, *definition, *deviations, *flags, *verdicts, *corrections; /* documents */
    const char *reason, *note, *finding;                                          /* or NULL */
    const char *findings; /* {phases, events, details, reasons}, or NULL */
    struct packed_numbers metrics;
    bool headline, excluded;
};

void numbers_add(struct buffer *packed, const char *name, double value);
/* Takes the first one off. False if none is left. */
bool numbers_take(struct packed_numbers *numbers, const char **name, double *value);
