/* A step is one primitive that the daemon asks of an agent, which knows nothing of tests. A step
 * holds no pointers and may be copied. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "proto/hash.h"
#include "proto/step_load.h"
#include "proto/step_report.h"
#include "proto/text.h"

enum step_kind {
    STEP_LOAD,            /* reads and writes in the range; also every fill and preparation */
    STEP_DISCARD,         /* the range */
    STEP_IDLE,            /* for duration_ns */
    STEP_PURGE,           /* secure erase, else a discard; facts: {method} */
    STEP_WRITE_CACHE,     /* until the job ends; facts: {write_cache}, a flag if it cannot */
    STEP_REPLAY,          /* the trace, wrapped onto the range */
    STEP_MAKE_FILESYSTEM, /* facts: {mkfs, mount_options} */
    STEP_FILES,       /* counts the drive's work, not the files' bytes; facts: {files, set_bytes} */
    STEP_WRITE_PAGES, /* data that follows from address and seed, then a flush */
    STEP_CHECK_PAGES, /* every byte of that; facts: {damage}, and of both {failed_requests} */
};

struct step_idle {
    bool until_settled; /* it also ends once the temperature has stopped falling */
};

struct step_write_cache {
    bool enabled;
};

struct step_replay {
    uint64_t block_bytes; /* longer requests are split */
    uint64_t depth;
    uint64_t first_byte; /* the trace's address that falls on the start of the range */
    bool keeps_timing, keeps_discards;
};

enum file_operation {
    FILES_WRITE_SET, /* the set, as the source */
    FILES_COPY,      /* the source */
    FILES_ARCHIVE,   /* the source; facts: also {archive_bytes} */
    FILES_EXTRACT,   /* the archive */
    FILES_VERIFY,    /* what was copied or extracted is the set; then it is deleted */
};

struct step_files {
    enum file_operation operation;
    char set[NAME_MAX_BYTES + 1];
    char set_hash[HASH_TEXT_BYTES]; /* of a lab's own folder; "" for a generated set */
    uint64_t set_bytes;
    /* A simulated drive keeps what is read here, and what is written in the step's range. */
    uint64_t source_offset_bytes;
};

/* A check has the same range, seed and members as the write whose data it reads. */
struct step_pages {
    uint64_t block_bytes; /* whole pages */
    uint64_t depth;
    uint64_t volume_bytes; /* if more than the range, the write goes round with the next seed */
    uint64_t spacing;      /* if above 1, only one block of every so many is taken */
    bool survives_errors;  /* a write goes on after a failed request, as a check always does */

    /* For the daemon alone: steps of one job and pass share their seed. */
    uint64_t pass;
    bool kept; /* it checks what an earlier job left on the drive */
};

struct step {
    enum step_kind kind;
    char name[32]; /* "fill", "measure", "probe-after-idle" */

    /* For the daemon alone. */
    bool measured;   /* its samples belong to a result */
    uint64_t result; /* which of its trial's results */
    bool checkpoint; /* after it the daemon may end the job early */

    uint64_t offset_bytes, length_bytes; /* the range, in whole sectors */
    uint64_t duration_ns;                /* 0 is no limit */
    uint64_t seed;                       /* new for each step that the daemon releases */
    uint64_t sample_interval_ns;         /* 0 for no samples */
    bool read_sensors;           /* each reading is a command to the drive, so not in pauses */
    char filesystem[16];         /* mounted for the step's own length; or "" */
    char trace[HASH_TEXT_BYTES]; /* the agent fetches it before the job, whatever the kind */

    /* Only the member of the step's kind may be read. */
    union {
        struct step_load load;
        struct step_idle idle;
        struct step_write_cache write_cache;
        struct step_replay replay;
        struct step_files files;
        struct step_pages pages;
    };
};

extern const char *const step_pattern_names[];

/* These two give NULL for a step of another kind. */
const struct step_load *step_load(const struct step *step);
const struct step_pages *step_pages(const struct step *step);
bool step_runs_with_next(const struct step *step);
/* How many steps of its list run together, from this one on. The list has been checked. */
size_t step_count_streams(const struct step *first);
/* Whether the loads of a job's list that are joined to the next can run with it. */
bool steps_check_streams(const struct step *steps, size_t count, struct error *error);
/* Whether it may change what the drive holds. */
bool step_writes(const struct step *step);
/* Checks all but the range against the drive, which only its holder can do. */
bool step_check(const struct step *step, struct error *error);

json_t *step_to_json(const struct step *step);
/* Checks it too. */
bool step_from_json(const json_t *json, struct step *step, struct error *error);
