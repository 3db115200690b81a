#include "daemon/http/handlers/imports.h"

#include <string.h>

#include "daemon/lab/library/imports.h"
#include "proto/units.h"

enum { MAX_NAME_BYTES = 255 };

static void release_upload(void *upload)
{
    import_free(&((struct upload *)upload)->import);
    free(upload);
}

static bool read_size(const struct call *call, const char *name, uint64_t *bytes,
                      struct error *error)
{
    const char *text = call_text(call, name);
    return text == NULL || units_parse_size(text, bytes, error) || error_prefix(error, "%s", name);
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
                                       .unit = call_text(call, "unit"),
                                       .decimal = call_text(call, "decimal"),
                                       .encoding = call_text(call, "encoding")};
    if (strlen(call_text_or(call, "name", "")) > MAX_NAME_BYTES)
        return error_set(error, ERROR_INVALID, "a file's name may have %d bytes", MAX_NAME_BYTES);
    return call_word(call, "kind", kinds, &chosen, error) &&
           call_word(call, "decimal", marks, &chosen, error) &&
           read_size(call, "capacity", &options->capacity_bytes, error) &&
           read_size(call, "block", &options->block_bytes, error);
}

bool handle_read_import(struct call *call, struct lab_context *lab, struct error *error)
{
    struct upload *upload = memory_new(1, sizeof *upload);
    *upload = (struct upload){.data = call->body, .size = call->body_size};
    call->state = upload;
    call->release_state = release_upload;
    return read_options(call, &upload->options, error) && lab_read_upload(upload, error);
}

bool handle_store_import(struct call *call, struct lab_context *lab, struct error *error)
{
    bool changed = false;
    if (!reply_list(call, lab_store_upload(lab, call->state, call->caller.name, &changed, error),
                    NULL))
        return false;
    call->reply.status = 201;
    call->changed_nothing = !changed;
    call->audit_detail = json_copy(call->query);
    return true;
}

bool handle_list_imports(struct call *call, struct lab_context *lab, struct error *error)
{
    struct page page;
    return call_page(call, &page, error) &&
           reply_list(call, lab_list_imports(lab, &page, error), &page);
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
