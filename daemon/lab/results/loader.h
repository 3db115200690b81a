/* The one way from the store to finished results. The reader's arena owns them. */
#pragma once

#include "daemon/method/results/reader.h"
#include "db/db.h"

/* `frozen` is the id of a frozen comparison to read from, or 0 for the present state. */
bool lab_load_results(struct db *db, int64_t frozen, int64_t run, struct result_reader *reader,
                      struct run_results *results, struct error *error);
/* Any attempt, finished together with the rest of its run. */
const struct result *lab_load_result(struct db *db, int64_t id, struct result_reader *reader,
                                     struct error *error);
