/* Imported files and the runs that they gave. Rows come as JSON, which the caller owns. */
#pragma once

#include "db/db.h"
#include "proto/json.h"

struct imported_file {
    const char *meaning; /* a hash of what it was read as */
    const char *name, *format, *submitter;
    const char *data;
    size_t size;
};

/* The same file, read the same way, and the run that it gave this drive. Each id is 0 if there is
 * none. */
bool db_find_import(struct db *db, const struct imported_file *file, int64_t *id,
                    struct error *error);
bool db_find_imported_run(struct db *db, const struct imported_file *file, int64_t drive,
                          int64_t *run, struct error *error);
/* Returns its id, or 0. */
int64_t db_add_import(struct db *db, const struct imported_file *file, int64_t now_ms,
                      struct error *error);
/* Also takes from the run what it knew of a bench. A capacity of 0 leaves the drive's. */
bool db_add_import_run(struct db *db, int64_t import, int64_t run, uint64_t capacity_bytes,
                       struct error *error);

/* {id, name, format, size_bytes, runs, submitter, created_at}. The list has the newest first. */
json_t *db_get_import(struct db *db, int64_t id, struct error *error);
json_t *db_list_imports(struct db *db, int64_t before, size_t limit, struct error *error);
bool db_load_import_original(struct db *db, int64_t id, struct buffer *original,
                             struct error *error);
