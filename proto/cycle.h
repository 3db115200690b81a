/* What is kept of each job of a trial with cycles, once its steps and samples have gone. Its totals
 * run from the trial's start, so a few of them are enough for figures and charts. */
#pragma once

#include "proto/json.h"

enum cycle_end {
    CYCLE_PREPARED, /* the job before the cycles */
    CYCLE_DONE,
    CYCLE_CUT_SHORT, /* through no fault of the drive's */
    CYCLE_FAILED,    /* the drive failed a request, or hung */
    CYCLE_UNPLUGGED,
    CYCLE_DEATH, /* no job: the last entry of a drive that died */
};

/* The health values that are kept. The store has a column for each. */
enum cycle_health {
    CYCLE_WEAR_PERCENT,
    CYCLE_SPARE_PERCENT,
    CYCLE_MEDIA_ERRORS,
    CYCLE_REALLOCATED_BLOCKS,
    CYCLE_HOST_BYTES,
    CYCLE_FLASH_BYTES,
    CYCLE_TEMPERATURE_C,
    CYCLE_HEALTH_VALUES,
};

struct cycle {
    uint64_t entry; /* from 1 */
    enum cycle_end end;
    int64_t ended_ms;
    uint64_t damaged_bytes; /* that this job's checks found */

    uint64_t cycles; /* that were done */
    uint64_t written_bytes, worked_ns;
    uint64_t load_bytes, load_ns; /* of the measured steps of those cycles */
    uint64_t errors;              /* jobs in which the drive failed a request or gave wrong data */
    uint64_t first_error_bytes;   /* written by then, if there are errors */

    double health[CYCLE_HEALTH_VALUES]; /* as last read; NaN if never */
    uint64_t wear_since_bytes;          /* written when the wear figure was first what it is */

    json_t *trouble; /* {cause, kernel_messages}, owned; or NULL */
};

/* In order. Starts as {0}, and owns its items. */
struct cycle_list {
    struct cycle *items;
    size_t count;
};

#define AUTO_CYCLE CLEANUP(cycle_free)
#define AUTO_CYCLE_LIST CLEANUP(cycle_list_free)

extern const char *const cycle_end_names[];
/* As proto/health.h has them. */
extern const char *const cycle_health_names[CYCLE_HEALTH_VALUES];

/* What stands before a trial's first entry. */
struct cycle cycle_start(void);
/* The entry after this one, with the same totals and health. */
struct cycle cycle_follow(const struct cycle *previous, enum cycle_end end, int64_t ended_ms);
/* Of the measured steps after `earlier`, up to this entry. NaN if there were none. */
double cycle_bytes_per_s(const struct cycle *cycle, const struct cycle *earlier);
/* The values that are known, by name. */
json_t *cycle_health_to_json(const struct cycle *cycle);
void cycle_free(struct cycle *cycle);
void cycle_list_free(struct cycle_list *list);
