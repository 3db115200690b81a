/* Turns stored results into struct result. */
#pragma once

#include "daemon/method/results/result.h"
#include "proto/stored_result.h"

/* Starts as {arena}, which owns what is read. A reader parses each distinct point, definition and
 * list of remarks only once, so use one for all the runs of a request. */
struct result_reader {
    struct arena *arena;
    struct arena *shared; /* if it is set, it owns those shared parts, and `arena` may change */
    void *points, *remark_lists;
};

#define AUTO_RESULT_READER CLEANUP(result_reader_free)

/* Appends it, unfinished. It fails only if the store is damaged. */
bool result_read(struct result_reader *reader, const struct stored_result *stored,
                 struct run_results *results, struct error *error);
void result_reader_free(struct result_reader *reader);
