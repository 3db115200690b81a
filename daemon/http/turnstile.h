/* Lets a few connections at a time send a large body, and suspends the others in their order. After
 * an outage every agent sends its spool at once, which would not fit in memory. It starts as {0},
 * as does a ticket, and all of it is on the server's thread. */
#pragma once

#include <microhttpd.h>
#include <stdbool.h>

struct ticket {
    enum { TICKET_UNUSED, TICKET_WAITING, TICKET_THROUGH } state;
    struct MHD_Connection *connection;
    struct ticket *next;
};

struct turnstile {
    unsigned through;
    bool open;
    struct ticket *first, *last; /* waiting */
};

/* From the connection's request handler. Only the first call with a ticket counts. */
void turnstile_enter(struct turnstile *turnstile, struct ticket *ticket,
                     struct MHD_Connection *connection);
/* It may resume another connection, so the server must run again. */
void turnstile_leave(struct turnstile *turnstile, struct ticket *ticket);
/* Resumes all that wait, and stops no more. */
void turnstile_open(struct turnstile *turnstile);
