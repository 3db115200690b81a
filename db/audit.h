/* The audit log, which is only ever added to. The caller owns what is returned. */
#pragma once

#include "db/db.h"
#include "proto/json.h"

struct audit_entry {
    const char *actor;    /* a token's name */
    const char *action;   /* "run.cancel" */
    const char *subject;  /* "/runs/7" */
    const json_t *detail; /* or NULL */
};

/* NULL members match all. */
struct audit_filter {
    const char *actor, *action, *subject;
};

bool db_add_audit(struct db *db, const struct audit_entry *entry, int64_t now_ms,
                  struct error *error);
/* The newest first, from below the id `before` unless that is 0:
 * [{id, time, actor, action, subject, detail}]. */
json_t *db_list_audit(struct db *db, const struct audit_filter *filter, int64_t before,
                      size_t limit, struct error *error);
