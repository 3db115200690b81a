/* The socket that the daemon listens on. */
#pragma once

#include <netdb.h>

#include "proto/error.h"

struct listener {
    int socket; /* the caller's */
    unsigned port;
    bool is_loopback;
    char authority[NI_MAXHOST + 16]; /* "127.0.0.1:8440", with the port that 0 became */
};

/* address is HOST:PORT or [IPV6]:PORT. This only checks its form. */
bool listener_check_address(const char *address, struct error *error);
bool listener_open(struct listener *listener, const char *address, struct error *error);
