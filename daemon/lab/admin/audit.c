#include "daemon/lab/admin/audit.h"

#include "proto/clock.h"

json_t *lab_list_audit(struct lab_context *context, const struct audit_filter *filter,
                       struct page *page, struct error *error)
{
    return lab_close_page(db_list_audit(context->db, filter, page->after, page->limit + 1, error),
                          page);
}

bool lab_add_audit(struct lab_context *context, const struct audit_entry *entry,
                   struct error *error)
{
    return db_add_audit(context->db, entry, clock_wall_ms(), error);
}

int64_t lab_count_changes(const struct lab_context *context)
{
    return db_count_changes(context->db);
}
