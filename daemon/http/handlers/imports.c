#include "daemon/http/handlers/imports.h"

#include <string.h>

#include "daemon/lab/imports/drives.h"
#include "daemon/lab/imports/imports.h"
#include "daemon/lab/imports/preview.h"
#include "daemon/lab/library/drives.h"
#include "proto/units.h"

enum { MAX_NAME_BYTES = 255, MAX_JOBS = 4096 };

static void release_upload(void *upload)
{
    lab_free_upload(upload);
    free(upload);
}

static bool read_size(const struct call *call, const char *name, uint64_t *bytes,
                      struct error *error)
{
    const char *text = call_text(call, name);
    if (text != NULL && !units_parse_size(text, bytes, error))
        return error_prefix(error, "%s", name);
    return true;
}

static bool read_options(const struct call *call, struct import_options *options,
                         struct error *error)
{
    static const char *const kinds[] = {"linear-write", "degradation", NULL};
    static const char *const marks[] = {"point", "comma", NULL};
    int chosen = 0;
    *options = (struct import_options){.file_name = call_text(call, "name"),
                                       .model = call_text(call, "model"),
                                       .kind = call_text(call, "kind"),
                                       .time_column = call_text(call, "time_column"),
                                       .time_unit = call_text(call, "time_unit"),
                                       .speed_column = call_text(call, "speed_column"),
                                       .unit = call_text(call, "unit"),
                                       .decimal = call_text(call, "decimal"),
                                       .encoding = call_text(call, "encoding")};
    if (strlen(call_text_or(call, "name", "")) > MAX_NAME_BYTES)
        return error_set(error, ERROR_INVALID, "a file's name may have %d bytes", MAX_NAME_BYTES);
    if (!call_word(call, "kind", kinds, &chosen, error))
        return false;
    if (!call_word(call, "decimal", marks, &chosen, error))
        return false;
    if (!call_count(call, "jobs", 1, MAX_JOBS, &options->jobs, error))
        return false;
    if (!read_size(call, "capacity", &options->capacity_bytes, error))
        return false;
    return read_size(call, "block", &options->block_bytes, error);
}

/* The call owns it. */
static struct upload *take_upload(struct call *call, struct error *error)
{
    struct upload *upload = memory_new(1, sizeof *upload);
    *upload = (struct upload){.data = call->body, .size = call->body_size};
    call->state = upload;
    call->release_state = release_upload;
    uint64_t drive = 0;
    if (!call_count(call, "drive", 1, INT64_MAX, &drive, error))
        return NULL;
    upload->drive = (int64_t)drive;
    if (!call_flag(call, "create", &upload->creates_drives, error))
        return NULL;
    return read_options(call, &upload->options, error) ? upload : NULL;
}

bool handle_read_import(struct call *call, struct lab_context *lab, struct error *error)
{
    struct upload *upload = take_upload(call, error);
    if (upload == NULL)
        return false;
    return lab_read_upload(lab, upload, error);
}

bool handle_preview_import(struct call *call, struct lab_context *lab, struct error *error)
{
    struct upload *upload = take_upload(call, error);
    if (upload == NULL)
        return false;
    return reply_json(call, lab_preview_upload(lab, upload, error));
}

/* The options, and the runs and drives that were added or changed. */
static json_t *describe_for_audit(const struct call *call, const json_t *outcome)
{
    json_t *runs = json_array(), *drives = json_array();
    size_t index, place;
    const json_t *item, *drive;
    json_array_foreach (json_object_get(outcome, "items"), index, item) {
        json_array_append(runs, json_object_get(item, "id"));
        json_array_append(drives, json_object_get(item, "drive"));
    }
    json_array_foreach (json_object_get(outcome, "sheets"), index, item)
        json_array_foreach (json_object_get(item, "drives"), place, drive)
            if (json_array_size(json_object_get(drive, "changes")) > 0)
                json_array_append(drives, json_object_get(drive, "id"));
    json_t *detail = json_pack("{s:o, s:o}", "runs", runs, "drives", drives);
    json_object_update(detail, call->query);
    json_object_del(detail, "drive");
    return detail;
}

bool handle_store_import(struct call *call, struct lab_context *lab, struct error *error)
{
    bool changed = false;
    json_t *outcome = lab_store_upload(lab, call->state, call->caller.name, &changed, error);
    if (!reply_json(call, outcome))
        return false;
    call->reply.status = 201;
    call->changed_nothing = !changed;
    call->audit_detail = describe_for_audit(call, outcome);
    return true;
}

bool handle_list_imports(struct call *call, struct lab_context *lab, struct error *error)
{
    struct page page;
    if (!call_page(call, &page, error))
        return false;
    return reply_list(call, lab_list_imports(lab, &page, error), &page);
}

bool handle_get_original(struct call *call, struct lab_context *lab, struct error *error)
{
    AUTO_BUFFER struct buffer original = {0};
    json_auto_t *import = lab_load_original(lab, call->id, &original, error);
    if (import == NULL)
        return false;
    reply_bytes(call, "application/octet-stream", &original);
    const char *name = json_get_text(import, "name");
    reply_as_download(call, name != NULL ? name : json_get_text(import, "format"));
    return true;
}

bool handle_merge_drive(struct call *call, struct lab_context *lab, struct error *error)
{
    int64_t into = lab_merge_drive(lab, call->id, call->json, error);
    if (into == 0)
        return false;
    return reply_json(call, lab_get_drive(lab, into, error));
}

bool handle_delete_drive(struct call *call, struct lab_context *lab, struct error *error)
{
    bool with_runs = false;
    if (!call_flag(call, "with_runs", &with_runs, error))
        return false;
    return lab_delete_drive(lab, call->id, with_runs, error);
}
