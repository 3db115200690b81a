/* The samples of results' measured steps as the API gives them, also while they arrive. All of it
 * reads, and the caller owns what is returned. */
#pragma once

#include "daemon/lab/core/lab.h"
#include "daemon/report/export/samples_csv.h"

/* Of each step, those that end after the one time and no later than the other. */
struct sample_range {
    const char *step; /* only the steps of this name; NULL for all */
    uint64_t from_ns, to_ns;
};

#define SAMPLE_RANGE_ALL ((struct sample_range){.to_ns = INT64_MAX})

json_t *lab_list_samples(struct lab_context *context, int64_t result, struct sample_range range,
                         struct page *page, struct error *error);
/* Merged into about this many, and into at least two for each step. */
json_t *lab_list_merged_samples(struct lab_context *context, int64_t result,
                                struct sample_range range, size_t most, struct error *error);
json_t *lab_describe_sample(const struct sample_origin *origin, const struct sample *sample);

/* Goes through a result's samples, or a run's, a piece at a time and each from any snapshot. */
struct sample_stream;

struct sample_stream *lab_stream_result_samples(struct lab_context *context, int64_t result,
                                                struct sample_range range, struct error *error);
/* Those of the latest attempt of each result, in suite order. */
struct sample_stream *lab_stream_run_samples(struct lab_context *context, int64_t run,
                                             struct sample_range range, struct error *error);
/* Gives none once it has ended. The origin is lent until the next call. */
bool sample_stream_read(struct sample_stream *stream, struct lab_context *context,
                        struct sample_origin *origin, struct series *samples, struct error *error);
void sample_stream_free(struct sample_stream *stream);
