#include "daemon/http/call.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

#include "proto/units.h"

const char *call_text(const struct call *call, const char *name)
{
    const char *text = json_get_text(call->query, name);
    return text != NULL && text[0] != '\0' ? text : NULL;
}

const char *call_text_or(const struct call *call, const char *name, const char *fallback)
{
    const char *text = call_text(call, name);
    return text != NULL ? text : fallback;
}

bool call_flag(const struct call *call, const char *name, bool *value, struct error *error)
{
    /* A bare `?dry_run` must not be taken for its absence. */
    const char *text = json_get_text(call->query, name);
    if (text == NULL)
        return true;
    if (units_parse_boolean(text, value, error))
        return true;
    return error_prefix(error, "%s", name);
}

bool call_count(const struct call *call, const char *name, uint64_t least, uint64_t most,
                uint64_t *value, struct error *error)
{
    const char *text = call_text(call, name);
    if (text == NULL)
        return true;
    if (units_parse_count(text, least, most, value, error))
        return true;
    return error_prefix(error, "%s", name);
}

bool call_word(const struct call *call, const char *name, const char *const words[], int *value,
               struct error *error)
{
    const char *text = call_text(call, name);
    if (text == NULL)
        return true;
    int place = text_find_word(words, text);
    if (place >= 0) {
        *value = place;
        return true;
    }
    AUTO_FREE char *choices = text_join_words(words);
    return error_set(error, ERROR_INVALID, "%s must be %s, not \"%s\"", name, choices, text);
}

bool call_page(const struct call *call, struct page *page, struct error *error)
{
    uint64_t after = 0;
    uint64_t limit = PAGE_DEFAULT_ITEMS;
    bool valid = call_count(call, "after", 0, INT64_MAX, &after, error) &&
                 call_count(call, "limit", 1, PAGE_MAX_ITEMS, &limit, error);
    *page = (struct page){.after = (int64_t)after, .limit = limit};
    return valid;
}

static void drop_content(struct reply *reply)
{
    json_decref(TAKE(reply->json));
    buffer_free(&reply->body);
    descriptor_release(&reply->file);
    reply->file = -1;
    if (reply->source.release != NULL)
        reply->source.release(reply->source.state);
    reply->source = (struct reply_source){0};
    reply->content_type = NULL;
}

bool reply_json(struct call *call, json_t *value)
{
    drop_content(&call->reply);
    call->reply.json = value;
    return value != NULL;
}

static void add_percent_encoded(struct buffer *out, const char *text)
{
    for (const unsigned char *at = (const unsigned char *)text; *at != '\0'; at++) {
        if (isalnum(*at) || strchr("-._~", *at) != NULL)
            buffer_add_char(out, (char)*at);
        else
            buffer_format(out, "%%%02X", *at);
    }
}

static json_t *link_next_page(const struct call *call, const struct page *page)
{
    if (page == NULL || page->next == 0)
        return json_null();
    AUTO_BUFFER struct buffer link = {0};
    buffer_format(&link, "%s?after=%" PRId64, call->path, page->next);
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach (call->query, name, value) {
        if (text_equal(name, "after"))
            continue;
        buffer_format(&link, "&%s=", name);
        add_percent_encoded(&link, json_string_value(value));
    }
    return json_text(link.data);
}

bool reply_list(struct call *call, json_t *items, const struct page *page)
{
    return items != NULL && reply_json(call, json_pack("{s:o, s:o}", "items", items, "next",
                                                       link_next_page(call, page)));
}

bool reply_bytes(struct call *call, const char *content_type, struct buffer *content)
{
    drop_content(&call->reply);
    call->reply.content_type = content_type;
    call->reply.body = *content;
    *content = (struct buffer){0};
    return true;
}

bool reply_file(struct call *call, const char *content_type, int descriptor)
{
    drop_content(&call->reply);
    call->reply.content_type = content_type;
    call->reply.file = descriptor;
    return true;
}

bool reply_stream(struct call *call, const char *content_type, struct reply_source source)
{
    drop_content(&call->reply);
    call->reply.content_type = content_type;
    call->reply.source = source;
    return true;
}

void reply_as_download(struct call *call, const char *file_name)
{
    AUTO_FREE char *name = text_repair_utf8(file_name, strnlen(file_name, 200));
    AUTO_BUFFER struct buffer value = {0};
    buffer_add_text(&value, "attachment; filename=\"");
    for (const unsigned char *at = (const unsigned char *)name; *at != '\0'; at++)
        buffer_add_char(&value, (char)(isalnum(*at) || strchr("-._ ", *at) != NULL ? *at : '_'));
    buffer_add_text(&value, "\"; filename*=UTF-8''");
    add_percent_encoded(&value, name);
    reply_set_header(call, "Content-Disposition", value.data);
}

void reply_set_header(struct call *call, const char *name, const char *value)
{
    if (call->reply.headers == NULL)
        call->reply.headers = json_object();
    json_set_text(call->reply.headers, name, value);
}

void reply_clear(struct reply *reply)
{
    drop_content(reply);
    json_decref(reply->headers);
    *reply = (struct reply){.file = -1};
}

void call_init(struct call *call, struct service *service)
{
    *call = (struct call){.service = service, .body = "", .body_file = -1, .reply.file = -1};
}

void call_free(struct call *call)
{
    if (call->state != NULL && call->release_state != NULL)
        call->release_state(call->state);
    reply_clear(&call->reply);
    json_decref(call->audit_detail);
    json_decref(call->json);
    json_decref(call->query);
    free(call->idempotency_key);
    free(call->name);
    free(call->path);
}
