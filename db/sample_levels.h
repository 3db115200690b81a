/* Coarser copies of long series, so that reading one takes time and memory by what is asked for and
 * not by its length. They are made some time after their samples; nothing depends on how soon. */
#pragma once

#include "db/samples.h"

/* The step's samples from `first` up to `end`, into an empty series. If those are more than `most`,
 * which is at least 2, they are merged into no more than that. */
bool db_load_at_most(struct db *db, int64_t step, uint64_t first, uint64_t end, uint64_t most,
                     struct series *samples, struct error *error);

/* Each does a millisecond or so of its work, and says whether there was any. */
bool db_fold_samples(struct db *db, bool *worked, struct error *error);
/* Removes those of deleted steps. */
bool db_sweep_samples(struct db *db, bool *worked, struct error *error);
