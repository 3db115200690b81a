/* One kept HTTP connection to a port on loopback, cheap enough to have thousands beside the server
 * that is measured. It has one request out at a time. Any fault or refusal ends the program. */
#pragma once

#include <uv.h>

#include "proto/buffer.h"

struct channel {
    uv_tcp_t socket; /* first, so that a handle is its channel */
    uv_write_t write;
    const char *token;
    void *owner;
    void (*answered)(void *owner, const char *body, size_t size); /* NULL while it is free */
    struct buffer head, body, reply;
};

void channel_open(struct channel *channel, uint16_t port, const char *token, void *owner);
/* Sends channel->body, and empties it once it is answered. */
void channel_post(struct channel *channel, const char *path,
                  void (*answered)(void *owner, const char *body, size_t size));
