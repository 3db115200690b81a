/* Imported drives: made by an import, and then renamed, sized, merged or deleted by people. */
#pragma once

#include "daemon/lab/core/lab.h"

/* Writes. */

/* Returns its id, or 0. */
int64_t lab_add_imported_drive(struct db *db, const char *model, struct error *error);
/* Takes "model" and "capacity_bytes" from a drive's changes. Its series are analysed anew for the
 * capacity. */
bool lab_edit_imported_drive(struct lab_context *context, const json_t *drive,
                             const json_t *changes, struct error *error);
/* Moves its runs, and what the other's spec sheet lacks, to the drive "into". Returns that one's
 * id, or 0. */
int64_t lab_merge_drive(struct lab_context *context, int64_t id, const json_t *request,
                        struct error *error);
bool lab_delete_drive(struct lab_context *context, int64_t id, bool with_runs, struct error *error);
