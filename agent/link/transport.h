/* Requests to the daemon that do not block: libcurl's multi interface on a libuv loop. It all
 * belongs to the loop's thread. */
#pragma once

#include <uv.h>

#include "proto/http_client.h"
#include "proto/json.h"

struct transport {
    uv_loop_t *loop;
    CURLM *multi;
    uv_timer_t timer;
    struct http_target target;
};

/* One request at a time, on a connection that is kept. It starts as {0} with its first four members
 * set. */
struct call {
    const char *path;
    long timeout_s;
    /* The reply is borrowed. It is NULL if the call failed, and then the error says why. */
    void (*answered)(void *context, const json_t *reply, const struct error *error);
    void *context;

    bool busy;
    struct buffer body;
    struct http_exchange exchange;
};

void transport_open(struct transport *transport, uv_loop_t *loop, struct http_target target);
/* After freeing its calls. The loop must run once more before the struct goes. */
void transport_close(struct transport *transport);

/* Posts call->body. */
void transport_send(struct transport *transport, struct call *call);
/* No answer follows. */
void transport_cancel(struct transport *transport, struct call *call);
void transport_free_call(struct transport *transport, struct call *call);
