/* The analyses that a report's records call for. They take too long for the writer, so the report
 * stops at such a record, has them made by a reader, and goes on. */
#pragma once

#include "daemon/lab/core/lab.h"

enum review_purpose { REVIEW_IF_COMPLETE, REVIEW_OUTCOMES };

struct review {
    uint64_t job; /* its number; 0 once the review is used */
    enum review_purpose purpose;
    int64_t run, trial;
    uint64_t attempt;
    bool is_made;
    bool is_complete;
    json_t *outcomes; /* NULL if the run is gone */
};

/* Starts as {0}, and lives through all turns of one report. */
struct reviews {
    struct review *items;
    size_t count;
};

/* Also makes the task go on. */
void reviews_ask(struct reviews *reviews, struct lab_context *context, struct review review);
/* One that is made, or NULL. It is lent until the next is asked for. */
struct review *reviews_find(const struct reviews *reviews, uint64_t job,
                            enum review_purpose purpose);
/* The reviews are in memory of their own. */
void reviews_free(void *reviews);
