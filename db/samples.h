/* Samples: appended to a journal while their step runs, and kept in packed chunks. */
#pragma once

#include "db/db.h"
#include "proto/sample.h"

/* How far the records of a job that is out have been stored. */
struct job_cursor {
    int64_t job;
    uint64_t seq;
    int64_t step; /* the running one, or 0 */
    int64_t chain_first, chain_last;
    uint64_t chain_samples;
};

bool db_load_cursor(struct db *db, int64_t job, struct job_cursor *cursor, struct error *error);
bool db_save_cursor(struct db *db, const struct job_cursor *cursor, struct error *error);

/* These two change the cursor, which the caller then saves. */
bool db_append_samples(struct db *db, struct job_cursor *cursor, const struct series *samples,
                       struct error *error);
bool db_pack_samples(struct db *db, struct job_cursor *cursor, struct error *error);
/* Straight into chunks, for a step that has no cursor. */
bool db_store_samples(struct db *db, int64_t step, const struct series *samples,
                      struct error *error);
/* Drops journal rows that no chain needs. */
bool db_trim_journal(struct db *db, struct error *error);

bool db_count_samples(struct db *db, int64_t step, uint64_t *count, struct error *error);
/* Appends at most `limit` of the step's samples, from its `first` on. */
bool db_load_samples(struct db *db, int64_t step, uint64_t first, uint64_t limit,
                     struct series *samples, struct error *error);

/* A place between two samples of a step, by what lies before it. */
struct sample_place {
    uint64_t position, elapsed_ns, written_bytes;
};

/* As a limit, it holds nothing back. */
#define SAMPLE_PLACE_END ((struct sample_place){INT64_MAX, INT64_MAX, INT64_MAX})

static inline struct sample_place sample_place_by_position(uint64_t position)
{
    return (struct sample_place){position, INT64_MAX, INT64_MAX};
}

/* The last place that is beyond the limit in none of its measures. */
bool db_find_place(struct db *db, int64_t step, struct sample_place limit,
                   struct sample_place *place, struct error *error);
