/* The route table: all that the API offers, and who may use it. The OpenAPI document in openapi/
 * describes the same routes, and a test holds the two together. */
#pragma once

#include "daemon/http/call.h"

#define API_PREFIX "/api/v1"

enum body_kind {
    BODY_NONE,
    BODY_JSON,   /* an object, parsed before the first stage */
    BODY_TEXT,   /* any bytes, in memory */
    BODY_UPLOAD, /* any bytes, spooled to a file in the data folder and mapped */
};

/* The stages that a route has run in this order, until one fails. */
struct route {
    const char *method; /* NULL ends the table */
    const char *path;   /* below API_PREFIX; a segment may be {id}, and one other {parameter} */
    enum role role;     /* an operator may also do what a viewer may */
    /* On a reader thread: the place for anything slow, such as parsing an upload. */
    bool (*read)(struct call *call, struct lab_context *lab, struct error *error);
    /* Of its read, unless there is a function to choose one. A page longer than the default is
     * heavy on any route. */
    enum lane lane;
    enum lane (*choose_lane)(const struct call *call);
    /* On the writer thread, which all ingestion shares. The reply waits for the commit. */
    bool (*write)(struct call *call, struct lab_context *lab, struct error *error);
    /* Its write is small and stops work, and so is taken on a full disk. So is every DELETE. */
    bool uses_reserve;
    /* On the server's thread, which must not block. */
    bool (*finish)(struct call *call, struct error *error);
    const char *query; /* its parameters' names, between spaces; others are refused */
    /* Of a GET: the members of its reply that people edit, between spaces. See conditions.h. */
    const char *editable;
    enum body_kind body;
    uint64_t body_limit_bytes; /* 0 for 1 MiB */
    const char *audit;         /* the action noted in the write's transaction, or NULL */
};

extern const struct route routes[];

/* With no route, allowed lists the methods that the path does have. */
const struct route *route_find(const char *method, const char *path, struct buffer *allowed);
/* Fills in the call's id and name. */
bool route_read_path(const struct route *route, const char *path, struct call *call,
                     struct error *error);
/* A part of a URL as text. The caller frees it. */
char *route_decode(const char *text, size_t size, struct error *error);
uint64_t route_body_limit(const struct route *route);
bool route_takes_parameter(const struct route *route, const char *name);
enum lane route_find_lane(const struct route *route, const struct call *call);
