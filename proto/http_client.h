/* Requests to the daemon through libcurl. The caller owns each struct, and has called
 * curl_global_init. */
#pragma once

#include <curl/curl.h>

#include "proto/buffer.h"
#include "proto/error.h"

struct http_target {
    const char *url;   /* "http://127.0.0.1:8440" */
    const char *token; /* or NULL */
    const char
        *ca_file; /* or NULL for the system's authorities; certificates are always verified */
};

struct http_request {
    const char *method;
    const char *path;         /* "/api/v1/drives" */
    const char *content_type; /* NULL for JSON */
    const void *body;         /* or NULL; borrowed until the exchange ends */
    size_t body_size;
    long timeout_s; /* 0 for none, once connected */
};

/* Starts as {0}. Use one again and again to keep its connection. */
struct http_exchange {
    CURL *curl;
    struct curl_slist *headers;
    char fault[CURL_ERROR_SIZE];
    long status; /* 0 if there was no answer */
    struct buffer reply;
};

#define AUTO_EXCHANGE CLEANUP(http_exchange_free)

/* Blocks. True for a 2xx answer. Otherwise the error has the problem document's detail and the kind
 * that fits the status; no answer at all is ERROR_UNAVAILABLE. */
bool http_send(struct http_exchange *exchange, const struct http_target *target,
               const struct http_request *request, struct error *error);
/* The two halves of http_send, for a caller that drives exchange->curl itself. */
void http_prepare(struct http_exchange *exchange, const struct http_target *target,
                  const struct http_request *request);
bool http_conclude(struct http_exchange *exchange, CURLcode outcome, struct error *error);
void http_exchange_free(struct http_exchange *exchange);

/* The token in a file, without the white space or BOM around it. The caller frees it. */
char *http_read_token(const char *path, struct error *error);
