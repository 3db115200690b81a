/* Which request one thread of a load makes next. The same seed gives the same requests. */
#pragma once

#include "proto/step.h"

struct request {
    uint64_t offset_bytes;
    uint32_t length_bytes;
    bool is_write;
    uint64_t due_ns; /* on the boot clock, in a load with a rate */
};

/* Of the places where a request may start. */
struct zone {
    uint64_t first, count;
};

/* It borrows its step. */
struct pattern {
    const struct step_load *load;
    bool is_varied; /* in its sizes, zones, alignment or order */
    enum step_pattern order;
    uint64_t start_bytes, length_bytes, block_bytes, read_percent;
    uint64_t stride_bytes;   /* between the places where a request may start */
    uint64_t places;         /* at which a whole block fits */
    uint64_t first, end, at; /* this thread's turns in a pass, and the next of them */
    uint64_t left_bytes;     /* of this thread's share of the limit */
    uint64_t dice;
    uint64_t shuffle_key; /* the same for all threads in the same pass */
    /* Of a varied load: where its last request ended, or with own positions its last read and
     * write. */
    uint64_t cursors_bytes[2];
    struct zone zones[MIX_MAX_PARTS];
};

bool pattern_check(const struct step *step, struct error *error);
struct pattern pattern_for_thread(const struct step *step, uint64_t thread);
/* False once the thread has had its share of limit_bytes. */
bool pattern_next(struct pattern *pattern, struct request *request);
