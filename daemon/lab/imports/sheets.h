/* The rows of a table of spec sheets, applied to the drives that they match. */
#pragma once

#include "daemon/lab/core/lab.h"
#include "daemon/lab/imports/upload.h"

/* Returns what became of each row, as the API's ImportedSheet. With stores false it only tells. */
json_t *sheets_apply(struct lab_context *context, const json_t *drives, const struct upload *upload,
                     bool stores, struct error *error);
