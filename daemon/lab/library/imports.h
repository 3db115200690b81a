/* Files from other programs, stored as finished runs of imported drives. The caller owns what is
 * returned. */
#pragma once

#include "daemon/import/import.h"
#include "daemon/lab/core/lab.h"

/* The caller sets the first three, which it lends. */
struct upload {
    struct import_options options;
    const char *data;
    size_t size;

    struct import import;
    char fingerprint[65];
};

/* Slow and needs no store, so it is not for the writer. */
bool lab_read_upload(struct upload *upload, struct error *error);
/* A write. Returns the runs. If the file is there already it gives the same again, and changed is
 * false unless it holds spec sheets. */
json_t *lab_store_upload(struct lab_context *context, const struct upload *upload,
                         const char *submitter, bool *changed, struct error *error);

/* Reads. */
json_t *lab_list_imports(struct lab_context *context, struct page *page, struct error *error);
/* Returns its entry in the list. */
json_t *lab_load_original(struct lab_context *context, int64_t id, struct buffer *original,
                          struct error *error);
