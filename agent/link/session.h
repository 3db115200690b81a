/* Who this agent process is to the daemon. It holds the state folder's lock, which is what proves
 * to the daemon that an earlier process with the same instance is gone. */
#pragma once

#include "proto/error.h"

enum { SESSION_ID_BYTES = 16 };

struct session {
    int lock;
    char id[2 * SESSION_ID_BYTES + 1]; /* new for each process */
    char *instance;                    /* the same until the bench restarts */
};

/* After sodium_init. Makes the folder. It needs closing whether or not this succeeds. */
bool session_open(struct session *session, const char *state, struct error *error);
void session_close(struct session *session);

/* The lock alone, held until the returned descriptor is closed; -1 on failure. */
int session_lock_state(const char *state, struct error *error);
