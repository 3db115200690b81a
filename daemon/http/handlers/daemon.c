#include "daemon/http/handlers/daemon.h"

#include <string.h>
#include <sys/stat.h>

#include "daemon/http/events.h"
#include "daemon/http/metrics.h"
#include "daemon/http/openapi.h"
#include "daemon/http/service.h"
#include "daemon/lab/admin/backup.h"
#include "daemon/lab/admin/census.h"
#include "daemon/lab/admin/store.h"
#include "daemon/method/kind.h"
#include "proto/clock.h"
#include "web/dashboard.h"

static const char *type_of_file(const char *name)
{
    static const char *const types[][2] = {
        {".html", "text/html; charset=utf-8"},
        {".js", "text/javascript; charset=utf-8"},
        {".css", "text/css; charset=utf-8"},
        {".svg", "image/svg+xml"},
    };
    for (size_t i = 0; i < COUNT_OF(types); i++)
        if (text_equal(strrchr(name, '.'), types[i][0]))
            return types[i][1];
    return "application/octet-stream";
}

/* The dashboard has paths of its own, so one that is no file's gets its page. */
bool handle_get_dashboard(struct call *call, struct lab_context *lab, struct error *error)
{
    const struct embedded_file *file =
        call->path[0] == '/' ? embedded_find(dashboard_files, call->path + 1, "") : NULL;
    if (file == NULL)
        file = embedded_find(dashboard_files, "index.html", "");
    struct buffer content = {0};
    buffer_add(&content, file->data, file->size);
    reply_set_header(call, "Content-Security-Policy",
                     "default-src 'self'; object-src 'none'; base-uri 'none'; form-action 'self'; "
                     "frame-ancestors 'none'");
    return reply_bytes(call, type_of_file(file->name), &content);
}

bool handle_open_events(struct call *call, struct error *error)
{
    if (events_count_streams(call->service->events) >= EVENTS_MAX_STREAMS)
        return error_set(error, ERROR_UNAVAILABLE, "%d event streams are open, which is the limit",
                         EVENTS_MAX_STREAMS);
    call->reply.is_event_stream = true;
    call->reply.content_type = "text/event-stream";
    /* Or nginx, put in front, would hold the events back. */
    reply_set_header(call, "X-Accel-Buffering", "no");
    return true;
}

bool handle_get_store(struct call *call, struct lab_context *lab, struct error *error)
{
    return reply_json(call, lab_describe_store(lab, error));
}

static void end_backup(void *call)
{
    lab_end_backup();
}

bool handle_get_backup(struct call *call, struct lab_context *lab, struct error *error)
{
    int copy = lab_back_up(lab, call->service->data_folder, error);
    if (copy < 0)
        return false;
    call->state = call;
    call->release_state = end_backup;
    AUTO_FREE char *name = text_format("ssdlab-%.10s.db", clock_format(clock_wall_ms()).text);
    reply_as_download(call, name);
    return reply_file(call, "application/vnd.sqlite3", copy);
}

/* A backup changes nothing, but takes the whole lab away: it is a write for the audit log's sake.
 */
bool handle_note_backup(struct call *call, struct lab_context *lab, struct error *error)
{
    struct stat copy;
    if (fstat(call->reply.file, &copy) == 0)
        call->audit_detail = json_pack("{s:I}", "size_bytes", (json_int_t)copy.st_size);
    return true;
}

bool handle_count_lab(struct call *call, struct lab_context *lab, struct error *error)
{
    json_auto_t *census = lab_take_census(lab, error);
    if (census == NULL)
        return false;
    struct buffer text = {0};
    metrics_write_lab(&text, census, lab_count(lab->lab), call->service->data_folder);
    return reply_bytes(call, "text/plain; version=0.0.4; charset=utf-8", &text);
}

bool handle_get_metrics(struct call *call, struct error *error)
{
    metrics_write_daemon(&call->reply.body, call->service);
    return true;
}

bool handle_get_openapi(struct call *call, struct lab_context *lab, struct error *error)
{
    return reply_json(call, openapi_describe(error));
}

bool handle_list_kinds(struct call *call, struct lab_context *lab, struct error *error)
{
    json_t *kinds = json_array();
    for (const char *const *name = method_kind_names(); *name != NULL; name++)
        json_array_append_new(kinds, kind_describe(*name));
    return reply_list(call, kinds, NULL);
}
