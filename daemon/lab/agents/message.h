/* What every request from an agent carries, for this folder alone. */
#pragma once

#include "daemon/lab/core/state.h"
#include "db/benches.h"

/* It borrows from the request. */
struct message {
    const char *bench_name;
    uint64_t clock_ns;
    struct bench_row bench; /* as stored; its id is 0 for a new name */
    bool from_current_session;
    uint64_t *jobs; /* those that the agent holds */
    size_t job_count;
};

#define AUTO_MESSAGE CLEANUP(message_free)

bool message_read(struct lab_context *context, const char *only_bench, const json_t *request,
                  struct message *message, struct error *error);
struct event message_to_event(const struct message *message, enum event_type type);
void message_free(struct message *message);

/* The run that has this job out on the bench, or NULL. */
const struct scheduled_run *message_find_run(const struct scheduled_bench *bench, uint64_t job);
