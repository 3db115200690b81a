/* The inside of a drive set, shared by this folder's files. The set's lock guards the ledger and
 * all of each drive but `job`, and is never held across I/O on a drive. */
#pragma once

#include <pthread.h>
#include <stdatomic.h>

#include "agent/drive/drive.h"
#include "agent/drive/kernel/counters.h"
#include "agent/drive/kernel/link.h"
#include "agent/drive/kernel/messages.h"
#include "agent/drive/ledger.h"

/* Why the set knows of a disk. A greater one wins. */
enum offer {
    OFFER_STRANGER, /* it sits at a path that is bound to another drive */
    OFFER_BAY,
    OFFER_NAMED,
};

/* Belongs to the job's thread. */
struct job_state {
    uint64_t id;
    struct disk disk; /* as it was found on the open descriptor */
    int claim;        /* -1 while it is lent */
    bool writes, keeps_drive;
    bool was_lent; /* since the last accounting, so nothing can be told apart */
    bool saw_foreign_write;
    json_t *flags; /* from between its steps */
    enum step_kind step;
    bool step_had_company; /* another drive was loaded as it began */
    uint64_t loads_begun;  /* the set's count, after this step's own */
    atomic_uint_fast64_t discarded_bytes;
    uint64_t unmap_bytes; /* the drive's, as the job began */
    bool knows_thresholds;
    struct drive_thresholds thresholds;
    int node_watch; /* inotify on its node while a file system is mounted; or -1 */
};

struct incidents {
    bool has_job;
    int64_t slept_ns; /* by the bench, up to the start of the last job */
    bool was_reset;   /* since then */
    struct message_reader reader;
    struct messages messages;  /* that no report has yet */
    struct link_errors errors; /* up to the last report */
};

/* During one step. */
struct sharing {
    bool is_loaded;
    struct counters counted;
    uint64_t counted_ns;
    double bytes_per_s[2];   /* of late: reads, then writes */
    struct link_hop fullest; /* of those that it came near filling with others */
    double fullest_share;
};

struct drive {
    struct drive_set *set;
    struct disk_id id;
    struct disk disk;
    struct drive_traits traits;
    json_t *facts;
    enum offer offer;
    struct path path; /* as the user gave it, while that leads here */
    bool present;
    bool found;  /* by the scan that is under way */
    bool listed; /* in the last description */

    bool examining, in_job; /* whoever set one has the drive to itself */
    int descriptor;         /* kept through a run's pauses, since closing it wakes udev */
    uint64_t appeared_ns, retry_ns;
    uint64_t probe_by_ns; /* even if another program goes on writing */
    uint64_t generation;  /* rises whenever what is known of its content becomes void */
    json_t *signatures;   /* NULL if they are not known */
    bool wants_probe;
    char in_use[768];  /* why the system's tables forbid it */
    char trouble[768]; /* why it could not be examined */

    struct counters seen; /* up to here its I/O has been accounted for */
    uint64_t last_job, last_job_ended_ns;
    char spoiled[256]; /* what has happened to it since */
    bool was_written;  /* by another program, since its last job or its arrival */

    uint64_t unmap_bytes;    /* above 0 if its USB bridge takes discards that the kernel left off */
    struct link link;        /* as the last job began */
    bool is_held;            /* this and the next are the job thread's while it has a job */
    int inhibitor;           /* or -1 */
    uint64_t awake_until_ns; /* the inhibitor stays until then */
    struct incidents incidents;
    struct sharing sharing;

    struct job_state job;
    struct stamps stamps; /* like `job`, it belongs to the thread of the job */
};

struct drive_set {
    struct drive_settings settings; /* its root is never NULL */
    pthread_mutex_t lock;
    pthread_cond_t released; /* a drive is no longer being examined */
    struct ledger ledger;
    struct disk_list disks;
    struct buffer census;
    unsigned refreshes;
    bool could_not_save;
    struct drive **drives;
    size_t count;
    json_t *described; /* as of the last refresh */
    uint64_t loads_running, loads_begun;
};

static inline void set_unlock(struct drive_set *const *set)
{
    pthread_mutex_unlock(&(*set)->lock);
}

/* Holds the set's lock to the end of the scope. */
#define LOCK_SET(set)                                                                              \
    CLEANUP(set_unlock) __attribute__((unused)) struct drive_set *const locked_set = (set);        \
    pthread_mutex_lock(&locked_set->lock)
