/* The event stream: each second, one look at the lab is shared by all who listen. It belongs to
 * the server's thread. */
#pragma once

#include <microhttpd.h>
#include <uv.h>

#include "daemon/lab/core/lab.h"

enum { EVENTS_MAX_STREAMS = 256 };

struct events;

/* resumed is called after any connection is resumed. */
struct events *events_new(uv_loop_t *loop, struct lab *lab, void (*resumed)(void *), void *owner);
/* Ends every stream, and gives the lab no more tasks. */
void events_stop(struct events *events);
/* After the lab and every connection are closed. Its memory goes when the loop next runs. */
void events_close(struct events *events);

size_t events_count_streams(const struct events *events);
struct MHD_Response *events_subscribe(struct events *events, struct MHD_Connection *connection,
                                      int64_t token);
void events_end_streams_of(struct events *events, int64_t token);
