/* Keeps connections that do nothing useful from crowding out those that do. A connection is idle
 * unless it is in a request with a valid token. All of it is on the server's thread. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <uv.h>

struct peers;
struct peer;

struct peers *peers_new(uv_loop_t *loop, uint64_t most, uint64_t idle_limit_ms);
/* Its memory goes when the loop next runs. */
void peers_close(struct peers *peers);

/* When no room is left, the connection that has been idle longest is shut down. */
struct peer *peer_open(struct peers *peers, int socket);
void peer_set_busy(struct peer *peer);
void peer_set_idle(struct peer *peer);
/* Closing a socket with unread data resets it, and the client may never see the refusal. So what it
 * still sends after this is read and dropped, for a while. */
void peer_linger_on_close(struct peer *peer);
/* Before its socket is closed. */
void peer_close(struct peer *peer);
