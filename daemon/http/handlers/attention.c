#include "daemon/http/handlers/attention.h"

#include "daemon/lab/admin/attention.h"
#include "daemon/lab/admin/audit.h"

bool handle_acknowledge_run(struct call *call, struct lab_context *lab, struct error *error)
{
    int64_t changes = lab_count_changes(lab);
    json_t *run = lab_acknowledge_run(lab, call->id, call->caller.name, error);
    call->changed_nothing = lab_count_changes(lab) == changes;
    return reply_json(call, run);
}

bool handle_remove_bench(struct call *call, struct lab_context *lab, struct error *error)
{
    call->audit_detail = lab_remove_bench(lab, call->id, error);
    return call->audit_detail != NULL;
}
