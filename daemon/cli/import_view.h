/* What an import did, or would do, on standard output. */
#pragma once

#include "proto/json.h"

/* These take the API's ImportOutcome and ImportPreview. */
void import_view_print(const json_t *outcome);
void import_view_print_preview(const json_t *preview);
