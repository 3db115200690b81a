#include "daemon/http/response.h"

#include <inttypes.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <xxhash.h>
#include <zlib.h>

enum { GZIP_LEAST_BYTES = 1024, GZIP_LEVEL = 3, GZIP_WINDOW_BITS = 15 + 16 };

/* Reports and charts carry users' text: opened in a browser, they may be styled but run nothing. */
static const char *const default_headers[][2] = {
    {"Content-Security-Policy",
     "default-src 'none'; style-src 'unsafe-inline'; img-src data:; frame-ancestors 'none'"},
    {"X-Content-Type-Options", "nosniff"},
    {"Referrer-Policy", "no-referrer"},
    {"Cache-Control", "no-store"},
};

static bool lists_gzip(const char *encodings)
{
    for (const char *at = encodings; at != NULL && *at != '\0'; at += strcspn(at, ",")) {
        at += strspn(at, ", \t");
        if (strcspn(at, ",; \t") != 4 || strncasecmp(at, "gzip", 4) != 0)
            continue;
        const char *weight = memchr(at, '=', strcspn(at, ","));
        return weight == NULL || strtod(weight + 1, NULL) > 0;
    }
    return false;
}

struct negotiation response_negotiate(struct MHD_Connection *connection, const char *method)
{
    return (struct negotiation){
        .is_get = text_equal(method, "GET") || text_equal(method, "HEAD"),
        .accepts_gzip = lists_gzip(admission_header(connection, "Accept-Encoding")),
        .known_tags = admission_header(connection, "If-None-Match"),
    };
}

void response_set_problem(struct call *call, const struct problem *problem)
{
    static const unsigned statuses[] = {
        [ERROR_SYSTEM] = 500,     [ERROR_MALFORMED] = 400,   [ERROR_INVALID] = 422,
        [ERROR_NOT_FOUND] = 404,  [ERROR_CONFLICT] = 409,    [ERROR_FORBIDDEN] = 403,
        [ERROR_TOO_LARGE] = 413,  [ERROR_UNAVAILABLE] = 503, [ERROR_DRIVE] = 500,
        [ERROR_DRIVE_GONE] = 500,
    };
    unsigned status = problem->status != 0 ? problem->status : statuses[problem->error.kind];
    json_t *document =
        json_pack("{s:s, s:s, s:i, s:o, s:o}", "type", "about:blank", "title",
                  MHD_get_reason_phrase_for(status), "status", (int)status, "detail",
                  json_text(problem->error.message), "instance", json_text(call->path));
    if (problem->error.line > 0)
        json_set_integer(document, "line", problem->error.line);
    reply_json(call, document);
    call->reply.status = status;
    call->reply.content_type = "application/problem+json";
    if (status == 401)
        reply_set_header(call, "WWW-Authenticate", "Bearer realm=\"ssdlab\"");
    if (status == 503)
        reply_set_header(call, "Retry-After", "5");
}

/* The tag is weak because it is the same with and without gzip. */
static void tag(struct call *call, const char *known_tags)
{
    XXH128_hash_t hash = XXH3_128bits(buffer_text(&call->reply.body), call->reply.body.size);
    AUTO_FREE char *value = text_format("W/\"%s%016" PRIx64 "%016" PRIx64 "\"", call->reply.version,
                                        hash.high64, hash.low64);
    reply_set_header(call, "ETag", value);
    reply_set_header(call, "Cache-Control", "private, no-cache");
    reply_set_header(call, "Vary", "Accept-Encoding");
    if (known_tags != NULL && (strstr(known_tags, value + 2) != NULL || known_tags[0] == '*')) {
        call->reply.status = 304;
        buffer_free(&call->reply.body);
    }
}

static bool is_compressible(const char *type)
{
    return text_starts_with(type, "text/") || strstr(type, "json") != NULL ||
           strstr(type, "+xml") != NULL;
}

static void compress_body(struct call *call)
{
    struct buffer *body = &call->reply.body;
    z_stream stream = {.next_in = (Bytef *)body->data, .avail_in = (uInt)body->size};
    if (body->size > INT32_MAX || deflateInit2(&stream, GZIP_LEVEL, Z_DEFLATED, GZIP_WINDOW_BITS, 8,
                                               Z_DEFAULT_STRATEGY) != Z_OK)
        return;
    AUTO_BUFFER struct buffer packed = {0};
    stream.avail_out = (uInt)deflateBound(&stream, body->size);
    stream.next_out = (Bytef *)buffer_reserve(&packed, stream.avail_out);
    if (deflate(&stream, Z_FINISH) == Z_STREAM_END) {
        buffer_commit(&packed, stream.total_out);
        reply_bytes(call, call->reply.content_type, &packed);
        reply_set_header(call, "Content-Encoding", "gzip");
    }
    deflateEnd(&stream);
}

void response_encode(struct call *call, const struct negotiation *negotiation)
{
    struct reply *reply = &call->reply;
    if (reply->json != NULL) {
        json_write(&reply->body, reply->json);
        buffer_add_char(&reply->body, '\n');
        json_decref(TAKE(reply->json));
        if (reply->content_type == NULL)
            reply->content_type = "application/json";
    }
    if (reply->status == 0)
        reply->status = reply->content_type != NULL ? 200 : 204;
    if (!negotiation->is_get && reply->version[0] != '\0') {
        AUTO_FREE char *value = text_format("W/\"%s\"", reply->version);
        reply_set_header(call, "ETag", value);
    }
    /* Only what is fetched is compressed: the reply to a change may hold a secret. */
    if (!negotiation->is_get || reply->status != 200 || reply->content_type == NULL ||
        reply->file >= 0 || reply->source.next != NULL || reply->is_event_stream)
        return;
    tag(call, negotiation->known_tags);
    if (negotiation->accepts_gzip && reply->body.size >= GZIP_LEAST_BYTES &&
        is_compressible(reply->content_type))
        compress_body(call);
}

void response_encode_stream(struct call *call, const struct negotiation *negotiation,
                            struct pieces *pieces)
{
    bool wanted = negotiation->is_get && negotiation->accepts_gzip;
    if (wanted && is_compressible(call->reply.content_type) && pieces_compress(pieces))
        reply_set_header(call, "Content-Encoding", "gzip");
}

struct MHD_Response *response_make(struct reply *reply)
{
    if (reply->file < 0) {
        size_t size = reply->body.size;
        return MHD_create_response_from_buffer(size, buffer_take(&reply->body),
                                               MHD_RESPMEM_MUST_FREE);
    }
    struct stat file;
    struct MHD_Response *response = fstat(reply->file, &file) == 0
                                        ? MHD_create_response_from_fd64(file.st_size, reply->file)
                                        : NULL;
    if (response != NULL)
        reply->file = -1;
    return response;
}

enum MHD_Result response_send(struct MHD_Connection *connection, const struct reply *reply,
                              struct MHD_Response *response)
{
    if (response == NULL)
        return MHD_NO;
    if (reply->content_type != NULL)
        MHD_add_response_header(response, "Content-Type", reply->content_type);
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach (reply->headers, name, value)
        MHD_add_response_header(response, name, json_string_value(value));
    for (size_t i = 0; i < COUNT_OF(default_headers); i++)
        if (json_object_get(reply->headers, default_headers[i][0]) == NULL)
            MHD_add_response_header(response, default_headers[i][0], default_headers[i][1]);
    enum MHD_Result queued = MHD_queue_response(connection, reply->status, response);
    MHD_destroy_response(response);
    return queued;
}
