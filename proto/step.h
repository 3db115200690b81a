/* A step is one primitive that the daemon asks of an agent; its report is what came of it. The
 * agent knows nothing of tests. A step holds no pointers and may be copied. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "proto/hash.h"
#include "proto/histogram.h"
#include "proto/json.h"
#include "proto/text.h"

enum { STEP_MAX_DEPTH = 1024, STEP_MAX_THREADS = 64, STEP_MAX_BLOCK_BYTES = 64 << 20 };

enum step_kind {
    STEP_LOAD,        /* reads and writes in the range; also every fill and preparation */
    STEP_DISCARD,     /* the range */
    STEP_IDLE,        /* for duration_ns */
    STEP_PURGE,       /* secure erase, else a discard; facts: {method} */
    STEP_WRITE_CACHE, /* on or off until the job ends; facts: {write_cache}, a flag if it cannot */
    STEP_REPLAY, /* the trace, wrapped onto the range; longer requests than a block are split */

    /* These work on the file system, and count what the drive did rather than the files' bytes. */
    STEP_MAKE_FILESYSTEM, /* facts: {mkfs, mount_options} */
    STEP_WRITE_SET,       /* the file set, as the source; facts from here on: {files, set_bytes} */
    STEP_COPY,            /* the source */
    STEP_ARCHIVE,         /* the source; facts: also {archive_bytes} */
    STEP_EXTRACT,         /* the archive */
    STEP_VERIFY,          /* what was copied or extracted is the set; then it is deleted */
};

enum step_pattern {
    PATTERN_SEQUENTIAL, /* each thread has its own slice of the range, and wraps around in it */
    PATTERN_RANDOM,     /* uniform with replacement, aligned to the block and at least 4 KiB */
    PATTERN_SHUFFLED,   /* each block once a pass, in random order */
};

/* What another thread does to the victim while a load runs. It gives the events "trim-start" and
 * "trim-end", and the load goes on past duration_ns until it is over. */
enum step_disturbance {
    DISTURB_NONE,
    DISTURB_DISCARD,
    DISTURB_DELETE, /* the files victim-0 and on; facts: {discarded_bytes} */
};

struct step {
    enum step_kind kind;
    char name[32]; /* "fill", "measure", "probe-after-idle" */

    /* For the daemon alone. */
    bool measured;   /* its samples belong to a result */
    uint64_t result; /* which of its trial's results */
    bool checkpoint; /* after it the daemon may end the job early */

    uint64_t offset_bytes, length_bytes; /* the range, in whole sectors */
    enum step_pattern pattern;
    uint64_t read_percent;
    uint64_t block_bytes; /* a sequential pass may end in a shorter request */
    uint64_t depth;       /* of each thread */
    uint64_t threads;
    uint64_t seed; /* new for each step that the daemon releases */

    /* It ends at whichever of these comes first; 0 is no limit. */
    uint64_t duration_ns;
    uint64_t limit_bytes; /* of all threads together: length_bytes is exactly one pass */
    bool until_settled;   /* an idle step: once the temperature has stopped falling */

    uint64_t sample_interval_ns; /* 0 for no samples */
    bool read_sensors;           /* each reading is a command to the drive, so not in pauses */
    bool write_cache;

    enum step_disturbance disturbance;
    uint64_t disturb_after_ns;
    uint64_t victim_offset_bytes, victim_length_bytes;
    uint64_t victim_files;

    /* With a file system the step has it mounted, for its own length only. A load is then on the
     * first length_bytes of `file`. A simulated drive has no files, and keeps what the step reads
     * at source_offset_bytes and the file or output at offset_bytes. */
    char filesystem[16];
    char file[32];
    uint64_t source_offset_bytes;
    char set[NAME_MAX_BYTES + 1];
    char set_hash[HASH_TEXT_BYTES]; /* of a lab's own folder; "" for a generated set */
    uint64_t set_bytes;

    char trace[HASH_TEXT_BYTES]; /* the agent fetches it before the job, whatever the step's kind */
    uint64_t trace_first_byte;   /* the trace's address that falls on offset_bytes */
    bool keeps_timing, keeps_discards;
};

/* Owns its pointers. Make one with step_report_new. */
struct step_report {
    uint64_t elapsed_ns;
    uint64_t read_ios, write_ios;
    uint64_t read_bytes, write_bytes;
    uint64_t busy_ns;          /* with a request pending, where the step tells */
    uint64_t cpu_ns;           /* of its threads together */
    struct histogram *latency; /* NULL if no request was timed */
    json_t *events;            /* [{name, t_ns}] from the start of the step */
    json_t *flags;             /* [{code, message}]: reasons to doubt the figures */
    json_t *facts; /* by kind. A load with sensors may give `throttle_count`, the rise of
                    * the drive's thermal counters, and `throttle_c`, its own limit. */
};

#define AUTO_STEP_REPORT CLEANUP(step_report_free)

extern const char *const step_kind_names[];
extern const char *const step_pattern_names[];

json_t *step_to_json(const struct step *step);
/* Checks all but the range against the drive, which only its holder can do. */
bool step_from_json(const json_t *json, struct step *step, struct error *error);

struct step_report step_report_new(void);
void step_report_add_event(struct step_report *report, const char *name, uint64_t t_ns);
bool step_report_find_event(const struct step_report *report, const char *name, uint64_t *t_ns);
json_t *step_report_to_json(const struct step_report *report);
/* The report needs freeing whether or not this succeeds. */
bool step_report_from_json(const json_t *json, struct step_report *report, struct error *error);
void step_report_free(struct step_report *report);
