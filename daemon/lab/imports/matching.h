/* Which of the lab's drives a file's drive is. Names match in any letter case. */
#pragma once

#include "daemon/lab/imports/upload.h"
#include "db/db.h"

/* Every drive, to match against. The caller owns it. */
json_t *matching_load_drives(struct db *db, struct error *error);
/* Those with the row's serial, or without one with its name as their model or label; or the one
 * that the upload names. The caller owns the list. */
NEVER_NULL json_t *matching_find_all(const json_t *drives, const struct upload *upload,
                                     const json_t *row);
/* The one that takes a row's results, or NULL if a new one must. What is worth knowing is noted. */
bool matching_find_one(const json_t *drives, const struct upload *upload, const json_t *row,
                       json_t *notes, const json_t **found, struct error *error);
