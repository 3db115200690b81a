/* Who changed what. An entry is made by the task that makes the change, so that the store has both
 * or neither. The caller owns what is returned. */
#pragma once

#include "daemon/lab/core/lab.h"
#include "db/audit.h"

/* A read. The newest first. */
json_t *lab_list_audit(struct lab_context *context, const struct audit_filter *filter,
                       struct page *page, struct error *error);

/* In a write. */
bool lab_add_audit(struct lab_context *context, const struct audit_entry *entry,
                   struct error *error);
/* Rises with each row written, and so tells whether a call has changed anything. */
int64_t lab_count_changes(const struct lab_context *context);
