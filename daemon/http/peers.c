#include "daemon/http/peers.h"

#include <fcntl.h>
#include <sys/queue.h>
#include <sys/socket.h>

#include "proto/memory.h"

enum { SWEEP_INTERVAL_MS = 500, LINGER_MS = 10000, MAX_LINGERERS = 64, DRAIN_BYTES = 256 << 10 };

struct peer {
    TAILQ_ENTRY(peer) link;
    struct peers *peers;
    int socket;
    bool idle, lingers;
    uint64_t idle_since_ms;
};

struct lingerer {
    uv_tcp_t stream;
    struct peers *peers;
    uint64_t until_ms;
    size_t place;
};

struct peers {
    uv_timer_t timer;
    uint64_t most, count, idle_limit_ms;
    TAILQ_HEAD(, peer) idle; /* the longest idle first */
    struct lingerer *lingerers[MAX_LINGERERS];
    char drain[DRAIN_BYTES];
};

static void free_owner(uv_handle_t *handle)
{
    free(handle->data);
}

static void end_lingering(struct lingerer *lingerer)
{
    lingerer->peers->lingerers[lingerer->place] = NULL;
    uv_close((uv_handle_t *)&lingerer->stream, free_owner);
}

static void lend_drain(uv_handle_t *handle, size_t wanted, uv_buf_t *buffer)
{
    const struct lingerer *lingerer = handle->data;
    *buffer = uv_buf_init(lingerer->peers->drain, DRAIN_BYTES);
}

static void on_drained(uv_stream_t *stream, ssize_t size, const uv_buf_t *buffer)
{
    if (size < 0)
        end_lingering(stream->data);
}

static void linger(struct peers *peers, int socket)
{
    size_t place = 0;
    while (place < MAX_LINGERERS && peers->lingerers[place] != NULL)
        place++;
    int copy = place < MAX_LINGERERS ? fcntl(socket, F_DUPFD_CLOEXEC, 0) : -1;
    if (copy < 0)
        return;
    uv_loop_t *loop = peers->timer.loop;
    struct lingerer *lingerer = memory_new(1, sizeof *lingerer);
    *lingerer =
        (struct lingerer){.peers = peers, .until_ms = uv_now(loop) + LINGER_MS, .place = place};
    peers->lingerers[place] = lingerer;
    uv_tcp_init(loop, &lingerer->stream);
    lingerer->stream.data = lingerer;
    if (uv_tcp_open(&lingerer->stream, copy) != 0)
        close(copy);
    if (uv_read_start((uv_stream_t *)&lingerer->stream, lend_drain, on_drained) != 0)
        end_lingering(lingerer);
}

/* The server then finds the socket ended, and closes it as it would any other. */
static void evict(struct peer *peer)
{
    shutdown(peer->socket, SHUT_RDWR);
    peer_set_busy(peer);
}

static void sweep(uv_timer_t *timer)
{
    struct peers *peers = timer->data;
    uint64_t now_ms = uv_now(timer->loop);
    struct peer *oldest = TAILQ_FIRST(&peers->idle);
    if (oldest != NULL && peers->count >= peers->most &&
        now_ms - oldest->idle_since_ms >= SWEEP_INTERVAL_MS)
        evict(oldest);
    while ((oldest = TAILQ_FIRST(&peers->idle)) != NULL &&
           now_ms - oldest->idle_since_ms >= peers->idle_limit_ms)
        evict(oldest);
    for (size_t i = 0; i < MAX_LINGERERS; i++)
        if (peers->lingerers[i] != NULL && now_ms >= peers->lingerers[i]->until_ms)
            end_lingering(peers->lingerers[i]);
}

struct peers *peers_new(uv_loop_t *loop, uint64_t most, uint64_t idle_limit_ms)
{
    struct peers *peers = memory_new(1, sizeof *peers);
    peers->most = most;
    peers->idle_limit_ms = idle_limit_ms;
    TAILQ_INIT(&peers->idle);
    uv_timer_init(loop, &peers->timer);
    peers->timer.data = peers;
    uv_timer_start(&peers->timer, sweep, SWEEP_INTERVAL_MS, SWEEP_INTERVAL_MS);
    return peers;
}

void peers_close(struct peers *peers)
{
    for (size_t i = 0; i < MAX_LINGERERS; i++)
        if (peers->lingerers[i] != NULL)
            end_lingering(peers->lingerers[i]);
    uv_close((uv_handle_t *)&peers->timer, free_owner);
}

struct peer *peer_open(struct peers *peers, int socket)
{
    if (++peers->count >= peers->most && !TAILQ_EMPTY(&peers->idle))
        evict(TAILQ_FIRST(&peers->idle));
    struct peer *peer = memory_new(1, sizeof *peer);
    peer->peers = peers;
    peer->socket = socket;
    peer_set_idle(peer);
    return peer;
}

void peer_set_busy(struct peer *peer)
{
    if (peer->idle)
        TAILQ_REMOVE(&peer->peers->idle, peer, link);
    peer->idle = false;
}

void peer_set_idle(struct peer *peer)
{
    peer_set_busy(peer);
    peer->idle = true;
    peer->idle_since_ms = uv_now(peer->peers->timer.loop);
    TAILQ_INSERT_TAIL(&peer->peers->idle, peer, link);
}

void peer_linger_on_close(struct peer *peer)
{
    peer->lingers = true;
}

void peer_close(struct peer *peer)
{
    if (peer->lingers)
        linger(peer->peers, peer->socket);
    peer_set_busy(peer);
    peer->peers->count--;
    free(peer);
}
