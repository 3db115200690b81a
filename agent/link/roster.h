/* The jobs that an agent knows: waiting for their drive, running, or with records still to be
 * acknowledged. It sees to it that none runs twice and that a drive has one at a time. It belongs
 * to the event loop's thread. */
#pragma once

#include "agent/link/journal.h"
#include "agent/steps/bench.h"
#include "proto/http_client.h"

struct roster_settings {
    const char *state;
    uint64_t spool_limit_bytes;
    struct control_limits limits;
    const struct bench *bench;
    /* From any thread: there is something to send at once, or to advance. */
    void (*wake)(void *context);
    void *context;
    const struct http_target *daemon;
};

struct roster;

/* Takes up the jobs that an earlier process left in the spool. */
struct roster *roster_open(const struct roster_settings *settings, struct error *error);
/* Once no job has a thread. What is not acknowledged stays in the spool. */
void roster_close(struct roster *roster);

/* An entry of a poll's `start` or `stop` list. False if it changed nothing. */
bool roster_start(struct roster *roster, const json_t *order);
bool roster_stop(struct roster *roster, const json_t *order);
void roster_interrupt_all(struct roster *roster, const char *cause);

/* Starts the jobs whose drive is free, and forgets those that are over. */
void roster_advance(struct roster *roster);
/* Each second. True if the bench's trouble has begun or ended. */
bool roster_tick(struct roster *roster);
/* Why the bench should be given no new test, or NULL. */
const char *roster_trouble(const struct roster *roster);
/* Appends a descriptor for each journal that should be synced; the caller closes them. */
void roster_take_unsynced(struct roster *roster, int **descriptors, size_t *count);

/* New lists: the `jobs` of a hello and of a poll. */
json_t *roster_list_ids(struct roster *roster);
json_t *roster_list_states(struct roster *roster);
/* Appends unacknowledged records with commas between them, well within a report's limit. */
void roster_read_records(struct roster *roster, struct buffer *out);
/* The `acks` of a report's answer. False if they relieved the spool of nothing. */
bool roster_acknowledge(struct roster *roster, const json_t *acks);

uint64_t roster_waiting_bytes(const struct roster *roster);
/* Jobs that have a thread, with or without those whose drive hangs. */
size_t roster_count_running(const struct roster *roster, bool with_hung);
