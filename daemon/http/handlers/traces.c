#include "daemon/http/handlers/traces.h"

#include "daemon/http/service.h"
#include "daemon/lab/library/traces.h"
#include "daemon/trace/trace.h"
#include "proto/file.h"

struct converted_trace {
    int content;
    json_t *statistics;
};

bool handle_list_traces(struct call *call, struct lab_context *lab, struct error *error)
{
    return reply_list(call, lab_list_traces(lab, error), NULL);
}

bool handle_get_trace(struct call *call, struct lab_context *lab, struct error *error)
{
    return reply_json(call, lab_get_trace(lab, call->name, error));
}

static void release_converted(void *state)
{
    struct converted_trace *trace = state;
    descriptor_release(&trace->content);
    json_decref(trace->statistics);
    free(trace);
}

bool handle_convert_trace(struct call *call, struct lab_context *lab, struct error *error)
{
    if (!lab_check_trace_name(call->name, error))
        return false;
    if (!lab_check_trace_description(call_text_or(call, "description", ""), error))
        return false;
    if (call->body_size == 0)
        return error_set(error, ERROR_INVALID, "the file is empty");
    struct converted_trace *trace = memory_new(1, sizeof *trace);
    call->state = trace;
    call->release_state = release_converted;
    trace->content = file_open_scratch(call->service->data_folder, error);
    if (trace->content >= 0)
        trace->statistics = trace_convert(call->body_file, trace->content, error);
    return trace->statistics != NULL;
}

bool handle_put_trace(struct call *call, struct lab_context *lab, struct error *error)
{
    const struct converted_trace *trace = call->state;
    json_decref(call->audit_detail);
    call->audit_detail = json_pack("{s:s}", "hash", json_get_text(trace->statistics, "hash"));
    return reply_json(call, lab_put_trace(lab, call->name, call_text(call, "description"),
                                          trace->statistics, trace->content, error));
}

bool handle_edit_trace(struct call *call, struct lab_context *lab, struct error *error)
{
    return reply_json(call, lab_edit_trace(lab, call->name, call->json, error));
}

bool handle_delete_trace(struct call *call, struct lab_context *lab, struct error *error)
{
    return lab_delete_trace(lab, call->name, error);
}

bool handle_fetch_trace(struct call *call, struct lab_context *lab, struct error *error)
{
    int copy = file_open_scratch(call->service->data_folder, error);
    if (copy >= 0 && lab_export_trace(lab, call->name, copy, error))
        return reply_file(call, "application/octet-stream", copy);
    descriptor_release(&copy);
    return false;
}
