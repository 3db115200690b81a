/* One request and its reply, as a handler sees them. The server owns the call and lends it to one
 * stage at a time. A handler decodes, calls one function and sets the reply; if it returns false,
 * its error becomes a problem document. */
#pragma once

#include "daemon/lab/admin/tokens.h"
#include "daemon/lab/core/lab.h"
#include "proto/buffer.h"

enum { PAGE_DEFAULT_ITEMS = 1000, PAGE_MAX_ITEMS = 10000, REPLY_PIECE_BYTES = 128 << 10 };

enum { REPLY_VERSION_SIZE = 17 };

struct service;

/* Makes a long reply piece by piece, each when the client has taken the last. */
struct reply_source {
    /* Appends about REPLY_PIECE_BYTES, or sets ended. It runs on a reader, each time with a new
     * snapshot of the store. A failure cuts the connection, so check the request beforehand. */
    bool (*next)(void *state, struct lab_context *lab, struct buffer *out, bool *ended,
                 struct error *error);
    void (*release)(void *state);
    void *state;
};

struct reply {
    unsigned status; /* 0 is 200, or 204 without content; from 400 it overrides an error's own */
    json_t *json;
    const char *content_type; /* of body, file or source */
    struct buffer body;
    int file; /* or -1 */
    struct reply_source source;
    json_t *headers;                  /* text by name, or NULL */
    char version[REPLY_VERSION_SIZE]; /* of a thing that people edit, or "" */
    bool is_event_stream;
};

struct call {
    struct service *service;
    struct identity caller;
    char *path;       /* as requested, without the query */
    int64_t id;       /* the path's {id} */
    char *name;       /* the path's other {parameter}, decoded; any UTF-8 */
    json_t *query;    /* text by name; only names that the route lists */
    const char *body; /* followed by a NUL; "" if there is none */
    size_t body_size;
    int body_file; /* the nameless file that body maps, if an upload is not empty; else -1 */
    json_t *json;  /* of BODY_JSON: an object */
    char *idempotency_key;
    const char *if_match, *if_none_match; /* the headers, or NULL */

    /* What one stage leaves for the next. It is released with the call. */
    void *state;
    void (*release_state)(void *state);

    /* For the audit log. Without a detail the JSON body is noted. The call owns the detail. */
    json_t *audit_detail;
    bool changed_nothing; /* as in a dry run: no entry is made */

    struct reply reply;
};

/* Query parameters. An absent or empty one gives NULL, or leaves the value as it is. */
const char *call_text(const struct call *call, const char *name);
NEVER_NULL const char *call_text_or(const struct call *call, const char *name,
                                    const char *fallback);
bool call_flag(const struct call *call, const char *name, bool *value, struct error *error);
bool call_count(const struct call *call, const char *name, uint64_t least, uint64_t most,
                uint64_t *value, struct error *error);
/* Its place in a NULL-terminated list. */
bool call_word(const struct call *call, const char *name, const char *const words[], int *value,
               struct error *error);
/* From `after` and `limit`. */
bool call_page(const struct call *call, struct page *page, struct error *error);

/* These take the value, and are false if it is NULL: `return reply_json(call, lab_get(...))`. A
 * later reply replaces an earlier one. */
bool reply_json(struct call *call, json_t *value);
/* {items, next}. page is NULL for a list that is always whole. */
bool reply_list(struct call *call, json_t *items, const struct page *page);
/* Empties the buffer. The type must outlive the call. Returns true. */
bool reply_bytes(struct call *call, const char *content_type, struct buffer *content);
/* Takes the descriptor of a regular file, and sends all of it. Returns true. */
bool reply_file(struct call *call, const char *content_type, int descriptor);
/* Takes the source's state. Returns true. */
bool reply_stream(struct call *call, const char *content_type, struct reply_source source);
/* Has browsers save the reply under this name, which may be any text. */
void reply_as_download(struct call *call, const char *file_name);
void reply_set_header(struct call *call, const char *name, const char *value);

/* For the server. */
void call_init(struct call *call, struct service *service);
void call_free(struct call *call);
void reply_clear(struct reply *reply);
