/* The agent's half of the protocol: it says hello, polls for orders and reports records, and makes
 * each request again until it is answered. It belongs to the event loop's thread. */
#pragma once

#include "agent/link/roster.h"
#include "agent/link/session.h"
#include "agent/link/transport.h"

struct dialogue_settings {
    struct http_target daemon;
    const char *bench_name;
    uint64_t slots;
    const struct session *session;
    struct bench *bench;
    struct roster *roster;
};

struct dialogue;

struct dialogue *dialogue_open(uv_loop_t *loop, const struct dialogue_settings *settings);
/* Not from within the loop. */
void dialogue_close(struct dialogue *dialogue);

/* The bench's drives have changed. */
void dialogue_say_hello(struct dialogue *dialogue);
/* Sends the records that are waiting. */
void dialogue_report(struct dialogue *dialogue);

/* Once: asks for no more orders, and tells the daemon that the bench goes offline. */
void dialogue_say_goodbye(struct dialogue *dialogue);
/* After the goodbye: all is reported, or the daemon does not take it. */
bool dialogue_is_over(const struct dialogue *dialogue);
