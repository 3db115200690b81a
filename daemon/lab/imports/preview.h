/* What importing a file would do. */
#pragma once

#include "daemon/lab/core/lab.h"
#include "daemon/lab/imports/upload.h"

/* A read, and slow. Returns the API's ImportPreview, also for a file that would be refused. */
json_t *lab_preview_upload(struct lab_context *context, struct upload *upload, struct error *error);
