#include "daemon/http/handlers/history.h"

#include "daemon/lab/lasting/history.h"

bool handle_list_cycles(struct call *call, struct lab_context *lab, struct error *error)
{
    struct page page;
    if (!call_page(call, &page, error))
        return false;
    return reply_list(call, lab_list_cycles(lab, call->id, &page, error), &page);
}

bool handle_get_drive_health(struct call *call, struct lab_context *lab, struct error *error)
{
    return reply_json(call, lab_get_drive_health(lab, call->id, error));
}
