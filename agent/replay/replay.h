/* Replays a trace on a real drive through io_uring, in its order, with fresh data in every write.
 */
#pragma once

#include "agent/engine/sampler.h"
#include "agent/replay/feed.h"
#include "agent/stamps/stamps.h"

struct replay_target {
    int descriptor; /* O_DIRECT; the step's range has been checked against it */
    struct thermometer thermometer;
    bool (*discard)(void *context, uint64_t offset_bytes, uint64_t length_bytes,
                    struct error *error);
    void *context;
    const struct stamps *stamps; /* or NULL */
};

/* As an engine's run_step, for the feed's step. */
bool replay_run(const struct replay_target *target, struct feed *feed, struct control *control,
                struct step_report *report, struct error *error);
