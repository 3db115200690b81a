#include "db/audit.h"

#include "db/sql.h"

/* What makes a thing is noted under its collection, and names it in its detail. */
#define CONCERNS_SUBJECT                                                                           \
    "?4 IN (subject, subject || '/' || (detail ->> 'name'), '/drives/' || (detail ->> 'drive'))"   \
    " OR ?4 IN (SELECT '/runs/' || value FROM json_each(detail, '$.runs'))"                        \
    " OR ?4 IN (SELECT '/drives/' || value FROM json_each(detail, '$.drives'))"

bool db_add_audit(struct db *db, const struct audit_entry *entry, int64_t now_ms,
                  struct error *error)
{
    return sql_run(
        db, "INSERT INTO audit (time_ms, actor, action, subject, detail) VALUES (?, ?, ?, ?, ?)",
        SQL_ARGS(SQL_INT(now_ms), SQL_STR(entry->actor), SQL_STR(entry->action),
                 SQL_STR(entry->subject), SQL_DOC(entry->detail)),
        error);
}

json_t *db_list_audit(struct db *db, const struct audit_filter *filter, int64_t before,
                      size_t limit, struct error *error)
{
    return sql_objects(
        db,
        "SELECT id, time_ms AS \"time:time\", actor, action, subject, detail AS \"detail:json\" "
        "FROM audit WHERE id < ?1 AND (?2 IS NULL OR actor = ?2) "
        "AND (?3 IS NULL OR action = ?3) AND (?4 IS NULL OR " CONCERNS_SUBJECT ") "
        "ORDER BY id DESC LIMIT ?5",
        SQL_ARGS(SQL_INT(before != 0 ? before : INT64_MAX), SQL_STR(filter->actor),
                 SQL_STR(filter->action), SQL_STR(filter->subject), SQL_INT(limit)),
        error);
}
