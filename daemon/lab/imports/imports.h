/* Files from other programs, stored as finished runs. The caller owns what is returned. */
#pragma once

#include "daemon/lab/core/lab.h"
#include "daemon/lab/imports/upload.h"

/* A read, and slow. */
bool lab_read_upload(struct lab_context *context, struct upload *upload, struct error *error);
/* A write. Returns the API's ImportOutcome. What is there already is given again, and not stored.
 */
json_t *lab_store_upload(struct lab_context *context, const struct upload *upload,
                         const char *submitter, bool *changed, struct error *error);
void lab_free_upload(struct upload *upload);

/* Reads. */
json_t *lab_list_imports(struct lab_context *context, struct page *page, struct error *error);
/* Returns its entry in the list. */
json_t *lab_load_original(struct lab_context *context, int64_t id, struct buffer *original,
                          struct error *error);
