#include "daemon/lab/audit.h"

#include "proto/clock.h"

json_t *lab_list_audit(struct lab_context *context, const struct audit_filter *filter,
                       struct page *page, struct error *error)
{
    json_t *entries = db_list_audit(context->db, filter, page->after, page->limit + 1, error);
    page->next = 0;
    if (json_array_remove(entries, page->limit) == 0)
        page->next = json_get_integer(json_array_get(entries, page->limit - 1), "id");
    return entries;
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
