/* A trace's requests as one drive is to get them: in whole sectors, wrapped onto the step's range,
 * and none longer than its block. It starts as {0}, and the declaring scope owns it. */
#pragma once

#include "proto/step.h"
#include "proto/trace_file.h"

struct feed {
    const struct step *step;
    uint64_t sector_bytes;
    int file;
    struct trace_reader *reader;
    struct trace_request rest; /* what is left of the trace's present request */
};

#define AUTO_FEED CLEANUP(feed_close)

/* The step's trace must be in the cache of this state folder. */
bool feed_open(struct feed *feed, const char *state, const struct step *step, uint64_t sector_bytes,
               struct error *error);
enum trace_next feed_next(struct feed *feed, struct trace_request *request, struct error *error);
void feed_close(struct feed *feed);
