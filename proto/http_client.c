#include "proto/http_client.h"

#include <ctype.h>
#include <string.h>

#include "proto/file.h"
#include "proto/json.h"
#include "proto/text.h"

enum { CONNECT_TIMEOUT_S = 10, TOKEN_MAX_BYTES = 1024 };

static size_t collect(char *data, size_t item_bytes, size_t count, void *reply)
{
    buffer_add(reply, data, item_bytes * count);
    return item_bytes * count;
}

static void add_header(struct http_exchange *exchange, const char *start, const char *value)
{
    AUTO_FREE char *line = text_format("%s%s", start, value);
    exchange->headers = curl_slist_append(exchange->headers, line);
}

static void set_headers(struct http_exchange *exchange, const struct http_target *target,
                        const struct http_request *request)
{
    curl_slist_free_all(TAKE(exchange->headers));
    if (target->token != NULL)
        add_header(exchange, "Authorization: Bearer ", target->token);
    if (request->body != NULL)
        add_header(exchange, "Content-Type: ",
                   request->content_type != NULL ? request->content_type : "application/json");
    curl_easy_setopt(exchange->curl, CURLOPT_HTTPHEADER, exchange->headers);
}

void http_prepare(struct http_exchange *exchange, const struct http_target *target,
                  const struct http_request *request)
{
    if (exchange->curl == NULL && (exchange->curl = curl_easy_init()) == NULL)
        abort();
    CURL *curl = exchange->curl;
    curl_easy_reset(curl);
    buffer_truncate(&exchange->reply, 0);
    exchange->status = 0;
    exchange->fault[0] = '\0';

    int base = (int)strlen(target->url);
    while (base > 0 && target->url[base - 1] == '/')
        base--;
    AUTO_FREE char *url = text_format("%.*s%s", base, target->url, request->path);
    curl_easy_setopt(curl, CURLOPT_URL, url);
    curl_easy_setopt(curl, CURLOPT_PROTOCOLS_STR, "http,https");
    /* The daemon is in the lab: a proxy meant for the internet must not see the token. */
    curl_easy_setopt(curl, CURLOPT_PROXY, "");
    curl_easy_setopt(curl, CURLOPT_CUSTOMREQUEST, request->method);
    curl_easy_setopt(curl, CURLOPT_USERAGENT, "ssdlab/" SSDLAB_VERSION);
    curl_easy_setopt(curl, CURLOPT_ACCEPT_ENCODING, "gzip");
    curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(curl, CURLOPT_TCP_KEEPALIVE, 1L);
    curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, (long)CONNECT_TIMEOUT_S);
    curl_easy_setopt(curl, CURLOPT_TIMEOUT, request->timeout_s);
    curl_easy_setopt(curl, CURLOPT_ERRORBUFFER, exchange->fault);
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, collect);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, &exchange->reply);
    if (target->ca_file != NULL)
        curl_easy_setopt(curl, CURLOPT_CAINFO, target->ca_file);
    if (request->body != NULL) {
        curl_easy_setopt(curl, CURLOPT_POSTFIELDSIZE_LARGE, (curl_off_t)request->body_size);
        curl_easy_setopt(curl, CURLOPT_POSTFIELDS, request->body);
    }
    set_headers(exchange, target, request);
}

static enum error_kind kind_of_status(long status)
{
    switch (status) {
    case 400:
        return ERROR_MALFORMED;
    case 401:
    case 403:
        return ERROR_FORBIDDEN;
    case 404:
        return ERROR_NOT_FOUND;
    case 409:
        return ERROR_CONFLICT;
    case 413:
        return ERROR_TOO_LARGE;
    case 422:
        return ERROR_INVALID;
    case 502:
    case 503:
    case 504:
        return ERROR_UNAVAILABLE;
    default:
        return ERROR_SYSTEM;
    }
}

bool http_conclude(struct http_exchange *exchange, CURLcode outcome, struct error *error)
{
    if (outcome != CURLE_OK)
        return error_set(error, ERROR_UNAVAILABLE, "no answer from the daemon: %s",
                         exchange->fault[0] != '\0' ? exchange->fault
                                                    : curl_easy_strerror(outcome));
    curl_easy_getinfo(exchange->curl, CURLINFO_RESPONSE_CODE, &exchange->status);
    if (exchange->status / 100 == 2)
        return true;
    json_auto_t *problem = json_parse(exchange->reply.data, exchange->reply.size, error);
    const char *detail = json_get_text(problem, "detail");
    enum error_kind kind = kind_of_status(exchange->status);
    if (detail != NULL)
        return error_set(error, kind, "%s", detail);
    return error_set(error, kind, "the server answered with status %ld", exchange->status);
}

bool http_send(struct http_exchange *exchange, const struct http_target *target,
               const struct http_request *request, struct error *error)
{
    http_prepare(exchange, target, request);
    return http_conclude(exchange, curl_easy_perform(exchange->curl), error);
}

void http_exchange_free(struct http_exchange *exchange)
{
    curl_easy_cleanup(exchange->curl);
    curl_slist_free_all(exchange->headers);
    buffer_free(&exchange->reply);
    *exchange = (struct http_exchange){0};
}

char *http_read_token(const char *path, struct error *error)
{
    AUTO_BUFFER struct buffer content = {0};
    if (!file_read(path, TOKEN_MAX_BYTES, &content, error))
        return NULL;
    char *token =
        text_trim(content.data + (text_starts_with(content.data, "\xef\xbb\xbf") ? 3 : 0));
    bool plausible = token[0] != '\0';
    for (const char *at = token; *at != '\0'; at++)
        plausible &= isgraph((unsigned char)*at) != 0;
    if (!plausible) {
        error_set(error, ERROR_INVALID, "%s must hold one token and nothing else", path);
        return NULL;
    }
    return memory_copy_text(token);
}
