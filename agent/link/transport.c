#include "agent/link/transport.h"

#include <assert.h>

/* A cable that was pulled gives no error: an attempt to connect must not outlast it by much. */
enum { CONNECT_TIMEOUT_S = 5 };

struct watched_socket {
    uv_poll_t poll;
    struct transport *transport;
    curl_socket_t socket;
};

static void conclude(struct transport *transport, struct call *call, CURLcode outcome)
{
    transport_cancel(transport, call);
    struct error error;
    struct http_exchange *exchange = &call->exchange;
    json_auto_t *reply = NULL;
    if (http_conclude(exchange, outcome, &error) &&
        (reply = json_parse(buffer_text(&exchange->reply), exchange->reply.size, &error)) == NULL)
        error_write_prefix(&error, "the answer is not that of an ssdlab daemon");
    call->answered(call->context, reply, &error);
}

static void drive_transfers(struct transport *transport, curl_socket_t socket, int events)
{
    int left;
    curl_multi_socket_action(transport->multi, socket, events, &left);
    for (const CURLMsg *message; (message = curl_multi_info_read(transport->multi, &left));) {
        char *call = NULL;
        curl_easy_getinfo(message->easy_handle, CURLINFO_PRIVATE, &call);
        conclude(transport, (struct call *)call, message->data.result);
    }
}

static void on_socket_ready(uv_poll_t *poll, int status, int events)
{
    const struct watched_socket *watched = poll->data;
    int ready = ((events & UV_READABLE) != 0 ? CURL_CSELECT_IN : 0) |
                ((events & UV_WRITABLE) != 0 ? CURL_CSELECT_OUT : 0);
    drive_transfers(watched->transport, watched->socket, status < 0 ? CURL_CSELECT_ERR : ready);
}

static void on_timeout(uv_timer_t *timer)
{
    drive_transfers(timer->data, CURL_SOCKET_TIMEOUT, 0);
}

static void free_watched(uv_handle_t *poll)
{
    free(poll->data);
}

static int watch_socket(CURL *easy, curl_socket_t socket, int wanted, void *context, void *known)
{
    struct transport *transport = context;
    struct watched_socket *watched = known;
    if (wanted == CURL_POLL_REMOVE) {
        if (watched != NULL)
            uv_close((uv_handle_t *)&watched->poll, free_watched);
        return 0;
    }
    if (watched == NULL) {
        watched = memory_new(1, sizeof *watched);
        *watched = (struct watched_socket){.transport = transport, .socket = socket};
        if (uv_poll_init_socket(transport->loop, &watched->poll, socket) != 0) {
            free(watched);
            return 0; /* the request times out, and is made again */
        }
        watched->poll.data = watched;
        curl_multi_assign(transport->multi, socket, watched);
    }
    uv_poll_start(&watched->poll,
                  ((wanted & CURL_POLL_IN) != 0 ? UV_READABLE : 0) |
                      ((wanted & CURL_POLL_OUT) != 0 ? UV_WRITABLE : 0),
                  on_socket_ready);
    return 0;
}

static int set_timer(CURLM *multi, long timeout_ms, void *context)
{
    struct transport *transport = context;
    if (timeout_ms < 0)
        uv_timer_stop(&transport->timer);
    else
        uv_timer_start(&transport->timer, on_timeout, timeout_ms > 0 ? (uint64_t)timeout_ms : 1, 0);
    return 0;
}

void transport_open(struct transport *transport, uv_loop_t *loop, struct http_target target)
{
    *transport = (struct transport){.loop = loop, .multi = curl_multi_init(), .target = target};
    assert(transport->multi != NULL);
    uv_timer_init(loop, &transport->timer);
    transport->timer.data = transport;
    curl_multi_setopt(transport->multi, CURLMOPT_SOCKETFUNCTION, watch_socket);
    curl_multi_setopt(transport->multi, CURLMOPT_SOCKETDATA, transport);
    curl_multi_setopt(transport->multi, CURLMOPT_TIMERFUNCTION, set_timer);
    curl_multi_setopt(transport->multi, CURLMOPT_TIMERDATA, transport);
}

void transport_close(struct transport *transport)
{
    curl_multi_cleanup(transport->multi);
    uv_close((uv_handle_t *)&transport->timer, NULL);
}

void transport_send(struct transport *transport, struct call *call)
{
    assert(!call->busy);
    struct http_request request = {.method = "POST",
                                   .path = call->path,
                                   .body = call->body.data,
                                   .body_size = call->body.size,
                                   .timeout_s = call->timeout_s};
    http_prepare(&call->exchange, &transport->target, &request);
    curl_easy_setopt(call->exchange.curl, CURLOPT_PRIVATE, call);
    curl_easy_setopt(call->exchange.curl, CURLOPT_CONNECTTIMEOUT, (long)CONNECT_TIMEOUT_S);
    curl_multi_add_handle(transport->multi, call->exchange.curl);
    call->busy = true;
}

void transport_cancel(struct transport *transport, struct call *call)
{
    if (call->busy)
        curl_multi_remove_handle(transport->multi, call->exchange.curl);
    call->busy = false;
}

void transport_free_call(struct transport *transport, struct call *call)
{
    transport_cancel(transport, call);
    http_exchange_free(&call->exchange);
    buffer_free(&call->body);
}
