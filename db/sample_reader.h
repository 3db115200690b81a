/* Finding one's way in a step's samples, for this folder alone. */
#pragma once

#include "db/samples.h"

enum { FOLD_SAMPLES = 4096 }; /* between two marks */

/* A place from which reading can begin. All 0 is the step's start. */
struct sample_mark {
    struct sample_place place;
    int64_t chunk; /* it begins at or before the place */
    uint64_t chunk_position;
};

/* The last that is not beyond the limit. */
bool sample_mark_find(struct db *db, int64_t step, struct sample_place limit,
                      struct sample_mark *mark, struct error *error);
/* Whether the chunks reach far enough for another. */
bool sample_mark_is_due(struct db *db, int64_t step, bool *due, struct error *error);
bool sample_mark_add_next(struct db *db, int64_t step, uint64_t *position, struct error *error);

/* Appends the samples of the journal's chain that ends in this row. */
bool sample_chain_load(struct db *db, int64_t last, struct series *samples, struct error *error);
