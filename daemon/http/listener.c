#include "daemon/http/listener.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "proto/text.h"
#include "proto/units.h"

union socket_address {
    struct sockaddr any;
    struct sockaddr_in v4;
    struct sockaddr_in6 v6;
};

bool listener_check_address(const char *address, struct error *error)
{
    const char *colon = strrchr(address, ':');
    uint64_t port = 0;
    bool has_host = colon != NULL && colon != address &&
                    (address[0] == '[' ? colon[-1] == ']' : strchr(address, ':') == colon);
    if (has_host && units_parse_count(colon + 1, 0, UINT16_MAX, &port, error))
        return true;
    return error_set(error, ERROR_INVALID,
                     "\"%s\" is not an address such as 127.0.0.1:8440 or [::]:8440", address);
}

static int listen_on(const struct addrinfo *place)
{
    int descriptor = socket(place->ai_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    /* This lets a restart have the port at once, yet keeps a second daemon off it. */
    int reuse = 1;
    if (descriptor >= 0 &&
        setsockopt(descriptor, SOL_SOCKET, SO_REUSEADDR, &reuse, sizeof reuse) == 0 &&
        bind(descriptor, place->ai_addr, place->ai_addrlen) == 0 &&
        listen(descriptor, SOMAXCONN) == 0)
        return descriptor;
    int cause = errno;
    descriptor_release(&descriptor);
    errno = cause;
    return -1;
}

static void describe(struct listener *listener, const char *address, int host_bytes)
{
    union socket_address bound = {.v6 = {0}};
    socklen_t size = sizeof bound;
    getsockname(listener->socket, &bound.any, &size);
    bool is_v6 = bound.any.sa_family == AF_INET6;
    listener->port = ntohs(is_v6 ? bound.v6.sin6_port : bound.v4.sin_port);
    listener->is_loopback = is_v6 ? IN6_IS_ADDR_LOOPBACK(&bound.v6.sin6_addr)
                                  : ntohl(bound.v4.sin_addr.s_addr) >> 24 == IN_LOOPBACKNET;
    snprintf(listener->authority, sizeof listener->authority, "%.*s:%u", host_bytes, address,
             listener->port);
}

bool listener_open(struct listener *listener, const char *address, struct error *error)
{
    if (!listener_check_address(address, error))
        return false;
    const char *port = strrchr(address, ':') + 1;
    int host_bytes = (int)(port - address) - 1;
    int brackets = address[0] == '[';
    AUTO_FREE char *host = text_format("%.*s", host_bytes - 2 * brackets, address + brackets);
    struct addrinfo hints = {.ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICSERV};
    struct addrinfo *places = NULL;
    int fault = getaddrinfo(host, port, &hints, &places);
    if (fault != 0)
        return error_set(error, ERROR_INVALID, "cannot listen on %s: %s", address,
                         gai_strerror(fault));
    listener->socket = listen_on(places);
    int cause = errno;
    freeaddrinfo(places);
    if (listener->socket < 0)
        return error_from_errno(error, cause, "cannot listen on %s", address);
    describe(listener, address, host_bytes);
    return true;
}
