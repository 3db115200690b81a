/* Samples as CSV, a line at a time. */
#pragma once

#include "proto/sample.h"

/* Where a sample is from. It borrows the texts. */
struct sample_origin {
    int64_t result;
    const char *test, *title, *step;
    int64_t started_ms; /* of the step, on the wall clock; 0 if that is not known */
};

/* When its interval ended, or 0. */
int64_t sample_wall_ms(const struct sample_origin *origin, const struct sample *sample);

/* Those of several results each begin with their result, test and title. */
void export_samples_csv_head(bool of_several, struct buffer *out);
void export_sample_csv(const struct sample_origin *origin, const struct sample *sample,
                       bool of_several, struct buffer *out);
