#include "daemon/http/body.h"

#include <errno.h>
#include <sys/mman.h>

#include "proto/file.h"
#include "proto/units.h"

bool body_check_size(const struct route *route, uint64_t size, struct error *error)
{
    uint64_t limit = route_body_limit(route);
    if (size <= limit)
        return true;
    return error_set(error, ERROR_TOO_LARGE, "the body is larger than the limit of %s",
                     units_format_size((double)limit, UNITS_BINARY).text);
}

static bool open_spool(struct body *body, const char *folder, struct error *error)
{
    body->file = file_open_scratch(folder, error);
    body->spooled = body->file >= 0;
    return body->spooled;
}

static bool spool(const struct body *body, const char *data, size_t size, struct error *error)
{
    if (file_write_all(body->file, data, size, error))
        return true;
    return error_prefix(error, "the upload");
}

bool body_add(struct body *body, const struct route *route, const char *folder, const char *data,
              size_t size, struct error *error)
{
    if (!body_check_size(route, body->size + size, error))
        return false;
    if (route->body == BODY_UPLOAD) {
        if (!body->spooled && !open_spool(body, folder, error))
            return false;
        if (!spool(body, data, size, error))
            return false;
    } else if (route->body != BODY_NONE) {
        buffer_add(&body->memory, data, size);
    }
    body->size += size;
    return true;
}

static bool lend_upload(struct body *body, struct call *call, struct error *error)
{
    /* The page past the end gives the NUL even when the file fills its last page. */
    size_t size = body->size + 1;
    void *mapping = mmap(NULL, size, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapping == MAP_FAILED)
        return error_from_errno(error, errno, "cannot map the upload");
    body->mapping = mapping;
    if (mmap(mapping, body->size, PROT_READ, MAP_SHARED | MAP_FIXED, body->file, 0) == MAP_FAILED ||
        lseek(body->file, 0, SEEK_SET) != 0)
        return error_from_errno(error, errno, "cannot map the upload");
    call->body = mapping;
    call->body_size = body->size;
    call->body_file = body->file;
    return true;
}

static bool lend_json(struct body *body, struct call *call, struct error *error)
{
    if (body->size == 0)
        return error_set(error, ERROR_MALFORMED, "the body is empty; it must be a JSON object");
    call->json = json_parse(body->memory.data, body->memory.size, error);
    buffer_free(&body->memory);
    if (call->json == NULL)
        return false;
    if (json_is_object(call->json))
        return true;
    return error_set(error, ERROR_INVALID, "the body must be a JSON object");
}

bool body_lend(struct body *body, const struct route *route, struct call *call, struct error *error)
{
    if (body->spooled)
        return lend_upload(body, call, error);
    if (route->body == BODY_JSON)
        return lend_json(body, call, error);
    call->body = buffer_text(&body->memory);
    call->body_size = body->memory.size;
    return true;
}

void body_free(struct body *body)
{
    if (body->mapping != NULL)
        munmap(body->mapping, body->size + 1);
    if (body->spooled)
        close(body->file);
    buffer_free(&body->memory);
    *body = (struct body){0};
}
