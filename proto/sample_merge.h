/* Coarser series. A merged sample has the sums of its samples, the highest of their percentiles,
 * maxima and temperatures, and beside it their extremes, so that a short stall stays visible. */
#pragma once

#include "proto/sample.h"

/* Set the first two and zero the rest. */
struct merger {
    struct series *merged; /* empty at first */
    uint64_t width;        /* a merged sample ends at each multiple of this */
    uint64_t open_span;
    uint64_t last_interval_ns;
};

/* Takes in one sample of a series, merged or not, which begins at this position of its step. */
void merger_add(struct merger *merger, const struct series *series, size_t index,
                uint64_t position);

/* A merged series as it is stored. Its first byte is the version of the form. */
void merged_samples_pack(const struct series *merged, struct buffer *out);
/* Into an empty series. */
bool merged_samples_unpack(const void *data, size_t size, struct series *merged,
                           struct error *error);
