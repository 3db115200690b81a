/* Spot checks of what a drive returns. Each written page begins with a word that says which step
 * wrote it, masked by its address and a key, and one page of each read is held to that.
 *
 * Only ranges that the agent has itself written whole, and watched since, are checked: whatever it
 * is unsure of it forgets. The drive owns its stamps, and its job's thread alone changes them,
 * never while load threads run. */
#pragma once

#include "agent/stamps/spot_checks.h"

enum { STAMP_PAGE_BYTES = 4096, STAMPS_MOST_RANGES = 256 };

struct stamped_range {
    uint64_t place; /* 0 for the drive itself, or the hash of a file's name */
    uint64_t start_bytes, end_bytes;
    uint64_t step; /* its pages are of this step or a later one */
};

/* They start as {0}. */
struct stamps {
    uint64_t key;
    bool on_files;
    struct stamped_range ranges[STAMPS_MOST_RANGES]; /* by place and start; none overlap */
    size_t count;

    /* Of the step under way. */
    uint64_t step, place;
};

void stamps_forget_all(struct stamps *stamps);
/* A range of the present step's place that is about to be discarded. */
void stamps_forget(struct stamps *stamps, uint64_t offset_bytes, uint64_t length_bytes);

/* Around a step and those that run with it. The first forgets what they will destroy; the second,
 * for steps that ran to their end, remembers each range that was written whole. */
void stamps_begin_step(struct stamps *stamps, const struct step *step);
void stamps_end_step(struct stamps *stamps, const struct step *step,
                     const struct step_report *report);

/* These two are for load threads. */
void stamps_put(const struct stamps *stamps, char *buffer, uint64_t offset_bytes,
                uint64_t length_bytes);
void stamps_check(const struct stamps *stamps, const char *buffer, uint64_t offset_bytes,
                  uint64_t length_bytes, struct spot_checks *checks);
