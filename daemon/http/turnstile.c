#include "daemon/http/turnstile.h"

#include <assert.h>

enum { MOST_THROUGH = 8 };

static void let_through(struct turnstile *turnstile, struct ticket *ticket)
{
    ticket->state = TICKET_THROUGH;
    turnstile->through++;
}

static void resume_first(struct turnstile *turnstile)
{
    struct ticket *ticket = turnstile->first;
    turnstile->first = ticket->next;
    let_through(turnstile, ticket);
    MHD_resume_connection(ticket->connection);
}

void turnstile_enter(struct turnstile *turnstile, struct ticket *ticket,
                     struct MHD_Connection *connection)
{
    if (ticket->state != TICKET_UNUSED)
        return;
    if (turnstile->open || turnstile->through < MOST_THROUGH) {
        let_through(turnstile, ticket);
        return;
    }
    *ticket = (struct ticket){.state = TICKET_WAITING, .connection = connection};
    *(turnstile->first != NULL ? &turnstile->last->next : &turnstile->first) = ticket;
    turnstile->last = ticket;
    MHD_suspend_connection(connection);
}

void turnstile_leave(struct turnstile *turnstile, struct ticket *ticket)
{
    /* A suspended connection is never closed. */
    assert(ticket->state != TICKET_WAITING);
    if (ticket->state == TICKET_UNUSED)
        return;
    ticket->state = TICKET_UNUSED;
    turnstile->through--;
    if (turnstile->first != NULL)
        resume_first(turnstile);
}

void turnstile_open(struct turnstile *turnstile)
{
    turnstile->open = true;
    while (turnstile->first != NULL)
        resume_first(turnstile);
}
