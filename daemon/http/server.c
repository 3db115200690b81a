#include "daemon/http/server.h"

#include <stdio.h>
#include <string.h>

#include "daemon/http/events.h"
#include "daemon/http/exchange.h"
#include "daemon/http/peers.h"
#include "proto/memory.h"

enum { FAREWELL_MS = 1000 };

struct server {
    uv_loop_t *loop;
    struct service *service;
    struct MHD_Daemon *daemon;
    struct exchange_desk *desk;
    struct peers *peers;
    uv_poll_t poll;
    uv_timer_t timeout;
    uv_idle_t again;
    uv_async_t handed_back;
    uint64_t exchanges;
    bool run_is_due;
    char start_fault[256];
};

static void run(struct server *server);

static void on_again(uv_idle_t *handle)
{
    run(handle->data);
}

static void on_timeout(uv_timer_t *handle)
{
    run(handle->data);
}

static void on_ready(uv_poll_t *handle, int status, int events)
{
    run(handle->data);
}

/* Neither resuming nor closing a connection wakes libmicrohttpd, so each is followed by this. */
static void schedule_run(void *owner)
{
    struct server *server = owner;
    server->run_is_due = true;
    uv_idle_start(&server->again, on_again);
}

static void run(struct server *server)
{
    server->run_is_due = false;
    MHD_run(server->daemon);
    MHD_UNSIGNED_LONG_LONG wait_ms = 0;
    bool has_timeout = MHD_get_timeout(server->daemon, &wait_ms) == MHD_YES;
    /* A timer that is re-armed with 0 would starve the loop. */
    if (server->run_is_due || (has_timeout && wait_ms == 0)) {
        schedule_run(server);
        return;
    }
    uv_idle_stop(&server->again);
    if (has_timeout)
        uv_timer_start(&server->timeout, on_timeout, wait_ms, 0);
}

static void wake_from_lab(void *owner)
{
    uv_async_send(&((struct server *)owner)->handed_back);
}

static void on_handed_back(uv_async_t *handle)
{
    struct server *server = handle->data;
    exchange_desk_collect(server->desk);
    run(server);
}

static struct peer *peer_of(struct MHD_Connection *connection)
{
    return MHD_get_connection_info(connection, MHD_CONNECTION_INFO_SOCKET_CONTEXT)->socket_context;
}

static void on_connection(void *owner, struct MHD_Connection *connection, void **peer,
                          enum MHD_ConnectionNotificationCode code)
{
    struct server *server = owner;
    if (code == MHD_CONNECTION_NOTIFY_STARTED) {
        *peer = peer_open(
            server->peers,
            MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd);
        server->service->traffic.connections++;
    } else {
        peer_close(*peer);
        server->service->traffic.connections--;
        schedule_run(server);
    }
}

static enum MHD_Result on_request(void *owner, struct MHD_Connection *connection, const char *path,
                                  const char *method, const char *version, const char *data,
                                  size_t *size, void **exchange)
{
    struct server *server = owner;
    if (*exchange == NULL) {
        *exchange = exchange_begin(server->desk, connection, method, path);
        server->exchanges++;
        if (exchange_is_trusted(*exchange))
            peer_set_busy(peer_of(connection));
        /* Replying on this first call ends keep-alive, but spares reading a refused body. */
        if (!exchange_is_cut_short(*exchange))
            return MHD_YES;
        peer_linger_on_close(peer_of(connection));
    }
    size_t received = *size;
    *size = 0;
    return exchange_continue(*exchange, data, received);
}

static void on_request_ended(void *owner, struct MHD_Connection *connection, void **exchange,
                             enum MHD_RequestTerminationCode code)
{
    struct server *server = owner;
    if (*exchange == NULL)
        return;
    exchange_free(TAKE(*exchange));
    server->exchanges--;
    peer_set_idle(peer_of(connection));
    server->run_is_due = true; /* for a connection that has waited its turn */
}

/* Each part of a URL is decoded after it is split, so that %2F and %00 change nothing. */
static size_t leave_encoded(void *owner, struct MHD_Connection *connection, char *text)
{
    return strlen(text);
}

/* Once it runs, the library tells only of clients' mistakes, which anyone could fill a log with. */
static void note_start_fault(void *owner, const char *format, va_list arguments)
{
    struct server *server = owner;
    if (server->daemon != NULL || server->start_fault[0] != '\0')
        return;
    vsnprintf(server->start_fault, sizeof server->start_fault, format, arguments);
    server->start_fault[strcspn(server->start_fault, "\n")] = '\0';
}

static struct MHD_Daemon *start_daemon(struct server *server, const struct server_options *options)
{
    bool tls = options->certificate_pem != NULL;
    struct MHD_OptionItem tls_options[] = {
        {MHD_OPTION_HTTPS_MEM_CERT, 0, (void *)options->certificate_pem},
        {MHD_OPTION_HTTPS_MEM_KEY, 0, (void *)options->key_pem},
        {MHD_OPTION_HTTPS_PRIORITIES, 0, "NORMAL:-VERS-ALL:+VERS-TLS1.3:+VERS-TLS1.2"},
        {MHD_OPTION_END, 0, NULL},
    };
    /* clang-format off */
    return MHD_start_daemon(
        MHD_USE_EPOLL | MHD_ALLOW_SUSPEND_RESUME | MHD_USE_ERROR_LOG | (tls ? MHD_USE_TLS : 0),
        0, NULL, NULL, on_request, server,
        MHD_OPTION_EXTERNAL_LOGGER, note_start_fault, server,
        MHD_OPTION_LISTEN_SOCKET, options->socket,
        MHD_OPTION_CONNECTION_LIMIT, (unsigned)options->max_connections,
        MHD_OPTION_CONNECTION_TIMEOUT, (unsigned)options->idle_timeout_s,
        MHD_OPTION_NOTIFY_CONNECTION, on_connection, server,
        MHD_OPTION_NOTIFY_COMPLETED, on_request_ended, server,
        MHD_OPTION_UNESCAPE_CALLBACK, leave_encoded, NULL,
        MHD_OPTION_SIGPIPE_HANDLED_BY_APP, 1,
        MHD_OPTION_ARRAY, tls ? tls_options : &tls_options[COUNT_OF(tls_options) - 1],
        MHD_OPTION_END);
    /* clang-format on */
}

struct server *server_start(uv_loop_t *loop, struct service *service,
                            const struct server_options *options, struct error *error)
{
    AUTO_FREE struct server *server = memory_new(1, sizeof *server);
    server->loop = loop;
    server->service = service;
    server->daemon = start_daemon(server, options);
    if (server->daemon == NULL) {
        error_set(error, ERROR_SYSTEM, "cannot start the server%s: %s",
                  options->certificate_pem != NULL ? " with this certificate and key" : "",
                  server->start_fault);
        return NULL;
    }
    server->desk = exchange_desk_new(service, wake_from_lab, server);
    server->peers = peers_new(loop, options->max_connections, options->idle_timeout_s * 1000);
    service->events = events_new(loop, service->lab, schedule_run, server);
    uv_poll_init(loop, &server->poll,
                 MHD_get_daemon_info(server->daemon, MHD_DAEMON_INFO_EPOLL_FD)->epoll_fd);
    uv_timer_init(loop, &server->timeout);
    uv_idle_init(loop, &server->again);
    uv_async_init(loop, &server->handed_back, on_handed_back);
    server->poll.data = server->timeout.data = server;
    server->again.data = server->handed_back.data = server;
    uv_poll_start(&server->poll, UV_READABLE, on_ready);
    schedule_run(server);
    return TAKE(server);
}

void server_stop_work(struct server *server)
{
    exchange_desk_close(server->desk);
    events_stop(server->service->events);
}

void server_close(struct server *server)
{
    /* Stopping with a suspended connection would abort: this resumes the last of them. */
    exchange_desk_collect(server->desk);
    uv_update_time(server->loop);
    uint64_t until_ms = uv_now(server->loop) + FAREWELL_MS;
    do {
        schedule_run(server);
        uv_run(server->loop, UV_RUN_NOWAIT);
        uv_sleep(1);
    } while (server->exchanges > 0 && uv_now(server->loop) < until_ms);

    uv_close((uv_handle_t *)&server->poll, NULL);
    MHD_stop_daemon(server->daemon);
    uv_close((uv_handle_t *)&server->timeout, NULL);
    uv_close((uv_handle_t *)&server->again, NULL);
    uv_close((uv_handle_t *)&server->handed_back, NULL);
    peers_close(server->peers);
    events_close(TAKE(server->service->events));
    uv_run(server->loop, UV_RUN_NOWAIT);
    exchange_desk_free(server->desk);
    free(server);
}
