/* A draft is a run whose order is still being stored. Nobody is shown it. */
#pragma once

#include "db/db.h"

/* Makes it a queued run. */
bool db_publish_draft(struct db *db, int64_t id, struct error *error);
/* Deletes one, and says whether there was any. */
bool db_sweep_draft(struct db *db, bool *worked, struct error *error);
