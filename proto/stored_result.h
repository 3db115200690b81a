/* A result as it passes from the store to the method, which do not know each other. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* It borrows all that it points to. Documents are JSON with sorted keys. */
struct stored_result {
    int64_t id, run, attempt, repeat;
    int version;      /* of the analysis; 0 if there was none */
    int64_t pause_ns; /* -1 if there was none */
    const char *test, *kind, *title, *state;
    const char *point, *definition, *deviations, *flags, *metrics, *verdicts,
        *corrections;                    /* documents */
    const char *reason, *note, *finding; /* or NULL */
    const char *findings;                /* {phases, events, details, reasons}, or NULL */
    bool headline, excluded;
};
