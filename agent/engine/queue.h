/* One thread's requests at a drive, through its own io_uring: it hands them over, times them and
 * checks their results. Only the thread that opened it may use it. Between opening and closing
 * nothing here allocates, locks or logs. */
#pragma once

#include <liburing.h>

#include "agent/engine/meter.h"
#include "agent/engine/pattern.h"
#include "agent/engine/pool.h"
#include "agent/stamps/stamps.h"

struct queue_slot {
    struct request request;
    struct pool_buffer buffer;
    uint64_t submitted_ns;
};

/* The first thing that went wrong. */
struct queue_fault {
    bool happened;
    int result;             /* a negative errno, or the bytes of a short transfer */
    struct request request; /* of length 0 if io_uring itself failed */
};

/* For a caller that makes its own data and deals with failed requests itself. */
struct queue_handler {
    void (*fill)(void *context, const struct request *write, char *buffer);
    /* The result is the bytes transferred, or a negative errno. It must not add a request. */
    void (*take)(void *context, const struct request *request, const char *buffer, int result);
    void *context;
};

struct queue {
    struct io_uring ring;
    struct pool pool;
    int file; /* the descriptor, or its place among the registered files */
    unsigned entry_flags;
    bool has_ring, file_registered, buffers_registered;
    struct queue_slot *slots;
    struct queue_slot **order; /* the first `depth - pending` are free; the unsent follow them */
    unsigned depth, pending, unsent;
    struct queue_fault fault;
    struct spot_checks checks;

    /* None unless it is set after opening. */
    struct queue_handler handler;
    const struct stamps *stamps;
    struct histogram *response; /* takes each request's time since it fell due */
};

/* For the load's depth and block size. It needs closing whether or not this succeeds. */
bool queue_open(struct queue *queue, int descriptor, const struct step_load *load,
                struct error *error);
/* For a caller with much to do between requests. A drive transfers data meanwhile anyway; this has
 * kernel threads do so for a file in RAM. */
void queue_overlap_transfers(struct queue *queue, int descriptor);
/* Once nothing is pending. */
void queue_close(struct queue *queue);

/* While fewer than the depth are pending. The request is no longer than the load's block. */
void queue_add(struct queue *queue, const struct request *request);
/* Hands over what was added, and waits for a completion. */
void queue_submit_and_wait(struct queue *queue);
/* Likewise, until the boot clock reads this at most, even with nothing pending. */
void queue_submit_and_wait_until(struct queue *queue, uint64_t boot_ns);
/* Counts what has completed, and gives the boot clock's time. */
uint64_t queue_reap(struct queue *queue, struct meter *meter, const struct timetable *timetable);

/* False, with the cause, if there was a fault. */
bool queue_explain(const struct queue_fault *fault, struct error *error);
