/* One step on a simulated drive: any sequence of traffic, idle time and discards, turned into the
 * step's samples and report on a virtual clock. The step's thread owns it. */
#pragma once

#include "agent/engine/control.h"
#include "agent/sim/model.h"
#include "proto/step.h"

#define PLAYBACK_NO_LIMIT UINT64_MAX

/* So many requests took so long. */
struct tally {
    uint64_t ns, count;
};

/* Starts with its first five members set, and the rest zero. */
struct playback {
    struct model *model;
    const struct step *step; /* for its sampling interval and sensors */
    struct control *control;
    struct step_report *report; /* its elapsed_ns is the virtual clock */
    uint64_t speed;             /* the most virtual seconds a real one; 0 for no limit */

    struct sample sample;  /* the one being gathered; its stream may be set */
    struct tally *tallies; /* its latencies */
    size_t tally_count;
    uint64_t stalled_ns;            /* for which the pending requests have got nowhere */
    double begun_request;           /* how far the next request has got */
    uint64_t real_until_ns;         /* the boot clock that the pace allows so far */
    struct histogram *latencies[2]; /* of reads and of writes */
};

/* Requests of one direction that completed in a slice. */
struct served {
    bool are_writes;
    uint64_t count, bytes;
    double mean_ns;
    bool collecting;
    uint64_t delayed; /* of them were pending throughout a stall */
    /* At a rate: how long the first and the last had been due when they were made. */
    double first_late_ns, last_late_ns;
};

/* The next slice may last this long. */
uint64_t playback_room_ns(const struct playback *playback, uint64_t until_ns);
/* A slice that the caller has had the model serve: its requests, and then its length. */
void playback_add(struct playback *playback, const struct served *served);
void playback_pass_busy(struct playback *playback, uint64_t length_ns);

/* Until limit_bytes are done, the clock reads until_ns, or the job is told to stop. Gives the bytes
 * done. A call may be as small as one request. */
uint64_t playback_traffic(struct playback *playback, const struct traffic *traffic,
                          uint64_t limit_bytes, uint64_t until_ns);
void playback_idle(struct playback *playback, uint64_t length_ns);
/* Takes no time: gives the clock's reading at which the discard completes. */
uint64_t playback_discard(struct playback *playback, struct span span);
/* Gives the last sample, and the report its latencies. */
void playback_finish(struct playback *playback);
