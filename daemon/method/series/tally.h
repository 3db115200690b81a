/* The running account of a trial with cycles: what each job adds to it, and how much the next
 * cycle has left to write. */
#pragma once

#include "daemon/method/record.h"
#include "proto/cycle.h"

/* A job that has ended. It borrows all. */
struct tallied_job {
    enum cycle_end end;
    int64_t ended_ms;
    const char *cause;               /* unless it was done */
    const struct step_record *steps; /* without samples; one that was lost has their sums */
    size_t step_count;
    const json_t *health; /* its values, or NULL */
    bool is_spoiled;      /* another program wrote, so wrong data proves nothing */
    bool fault_stands;    /* the drive failed the job before, and was not unplugged since */
};

/* The caller owns it. */
struct cycle tally_job(const struct cycle *previous, const struct tallied_job *job);
/* Makes a step of a cycle that would write cycle_bytes write only its part of left_bytes. */
void tally_shorten_step(struct step *step, uint64_t cycle_bytes, uint64_t left_bytes);
