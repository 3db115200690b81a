/* Drives libmicrohttpd from a libuv loop, on the thread that runs that loop. The caller owns it. */
#pragma once

#include <uv.h>

#include "daemon/http/service.h"
#include "proto/error.h"

struct server;

struct server_options {
    int socket;                  /* listening; the server takes it */
    const char *certificate_pem; /* or NULL for plain HTTP; borrowed, like the key */
    const char *key_pem;
    uint64_t max_connections;
    uint64_t idle_timeout_s;
};

/* It makes the service's events. */
struct server *server_start(uv_loop_t *loop, struct service *service,
                            const struct server_options *options, struct error *error);
/* Stopping has two steps, with lab_close between them. This one gives the lab no more tasks... */
void server_stop_work(struct server *server);
/* ...and this one sends the replies that are owed, for a short while, and frees the server. */
void server_close(struct server *server);
