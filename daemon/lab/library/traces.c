#include "daemon/lab/library/traces.h"

#include <errno.h>
#include <string.h>
#include <sys/sendfile.h>

#include "daemon/trace/trace.h"
#include "db/traces.h"
#include "proto/clock.h"
#include "proto/text.h"
#include "proto/units.h"

enum { MAX_DESCRIPTION_BYTES = 2000 };

json_t *lab_describe_traces(struct lab_context *context, struct error *error)
{
    json_auto_t *rows = db_list_traces(context->db, error);
    if (rows == NULL)
        return NULL;
    json_t *traces = shipped_traces_describe();
    const char *name = NULL;
    json_t *trace = NULL;
    json_object_foreach (traces, name, trace)
        json_object_update_new(
            trace, json_pack("{s:s, s:b, s:n}", "name", name, "built_in", true, "saved_at"));
    size_t index = 0;
    json_array_foreach (rows, index, trace) {
        json_object_update(trace, json_object_get(trace, "statistics"));
        json_object_del(trace, "statistics");
        json_set_flag(trace, "built_in", false);
        json_object_set(traces, json_get_text(trace, "name"), trace);
    }
    return traces;
}

json_t *lab_list_traces(struct lab_context *context, struct error *error)
{
    json_auto_t *traces = lab_describe_traces(context, error);
    if (traces == NULL)
        return NULL;
    json_t *list = json_array();
    const char *name = NULL;
    json_t *trace = NULL;
    json_object_foreach (traces, name, trace)
        json_array_append(list, trace);
    return list;
}

json_t *lab_get_trace(struct lab_context *context, const char *name, struct error *error)
{
    json_auto_t *traces = lab_describe_traces(context, error);
    json_t *trace = json_object_get(traces, name);
    if (traces != NULL && trace == NULL)
        error_write(error, ERROR_NOT_FOUND, "there is no such trace");
    return json_incref(trace);
}

static bool check_not_shipped(const char *name, struct error *error)
{
    json_auto_t *shipped = shipped_traces_describe();
    if (json_object_get(shipped, name) == NULL)
        return true;
    return error_set(error, ERROR_CONFLICT, "the trace %s is built in and cannot be changed", name);
}

bool lab_check_trace_name(const char *name, struct error *error)
{
    if (!text_check_name(name, "a trace's name", error))
        return false;
    return check_not_shipped(name, error);
}

bool lab_check_trace_description(const char *description, struct error *error)
{
    if (strlen(description) <= MAX_DESCRIPTION_BYTES)
        return true;
    return error_set(error, ERROR_INVALID, "a description has %d bytes at most",
                     MAX_DESCRIPTION_BYTES);
}

json_t *lab_put_trace(struct lab_context *context, const char *name, const char *description,
                      const json_t *statistics, int content, struct error *error)
{
    if (!lab_check_trace_name(name, error))
        return NULL;
    if (!db_save_trace(context->db, name, description, statistics, content, clock_wall_ms(), error))
        return NULL;
    return lab_get_trace(context, name, error);
}

json_t *lab_edit_trace(struct lab_context *context, const char *name, const json_t *changes,
                       struct error *error)
{
    static const struct member_spec members[] = {{"description", MEMBER_TEXT, true}, {0}};
    const char *description = json_get_text_or_empty(changes, "description");
    if (!json_check_members(changes, members, error))
        return NULL;
    if (!check_not_shipped(name, error))
        return NULL;
    if (!lab_check_trace_description(description, error))
        return NULL;
    if (!db_set_trace_description(context->db, name, description, error))
        return NULL;
    return lab_get_trace(context, name, error);
}

bool lab_delete_trace(struct lab_context *context, const char *name, struct error *error)
{
    if (!check_not_shipped(name, error))
        return false;
    return db_delete_trace(context->db, name, error);
}

bool lab_export_trace(struct lab_context *context, const char *hash, int output,
                      struct error *error)
{
    AUTO_CLOSE int shipped = shipped_traces_open(hash);
    if (shipped < 0)
        return db_export_trace(context->db, hash, output, error);
    off_t position = 0;
    ssize_t sent = 1;
    while (sent > 0)
        sent = sendfile(output, shipped, &position, GIB);
    if (sent == 0)
        return true;
    return error_from_errno(error, errno, "cannot copy the trace");
}
