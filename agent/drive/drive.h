/* The block devices and files that a bench offers: who they are, whether they may be written, and
 * whether anyone else touched them. The set owns its drives, and a struct drive stays valid until
 * the set is closed, even if it is unplugged.
 *
 * Threads: drive_set_* belong to one thread, and never wait for a drive (but for drive_set_open).
 * The calls from drive_begin_job to drive_end_job may block, and belong to that job's thread unless
 * they say otherwise. */
#pragma once

#include <stdio.h>

#include "agent/drive/identity/disk.h"
#include "agent/stamps/stamps.h"
#include "proto/json.h"
#include "proto/options.h"
#include "proto/sample.h"
#include "proto/step.h"
#include "proto/traits.h"

struct drive;
struct drive_set;

/* Borrowed for the life of the set. */
struct drive_settings {
    const char *root;  /* the folder that holds sys, dev, proc and run; NULL for the real ones */
    const char *state; /* an existing folder that the caller has locked */
    const char *bench;
    struct text_list drives; /* --drive: paths, by-id links or serial:XYZ */
    struct text_list erase;  /* --erase: each names one of those drives */
    struct text_list bays;   /* --bay: by-path names */
};

/* Fails on a mistake in the flags. A drive that may not be used is no mistake: it is refused. */
struct drive_set *drive_set_open(const struct drive_settings *settings, struct error *error);
/* Call about once a second. True if drive_set_describe has changed since the last call. */
bool drive_set_refresh(struct drive_set *set);
/* A new list: the `drives` of a hello. */
json_t *drive_set_describe(struct drive_set *set);
/* An operator's consent to use and erase a drive in a bay. */
bool drive_set_admit(struct drive_set *set, const char *key, const char *serial,
                     struct error *error);
/* Drops the lock that is kept between the jobs of a run. It does nothing during a job. */
void drive_set_release(struct drive_set *set, const char *key);
/* NULL if no drive that is plugged in has this key. */
struct drive *drive_set_find(struct drive_set *set, const char *key);
/* After every job has ended. */
void drive_set_close(struct drive_set *set);

/* These three from any thread. */
struct drive_traits drive_get_traits(struct drive *drive);
/* -1 if it has none. */
int drive_numa_node(struct drive *drive);
/* How much of a pause since the last job is still to be waited out before drive_begin_job. */
uint64_t drive_pause_left_ns(struct drive *drive, uint64_t pause_ns);

struct drive_job {
    uint64_t id;
    uint64_t after_job; /* or 0 */
    bool opens_run;
    bool writes;      /* a step will write, discard or purge: this spends consent */
    bool needs_data;  /* it is spoiled by a foreign write that was seen since the last job */
    bool tests_data;  /* it is not spoiled by a reset of the controller since then */
    bool keeps_drive; /* however it ends, until drive_set_release */
};

enum drive_start {
    DRIVE_STARTED, /* only then must drive_end_job follow */
    DRIVE_SPOILED, /* it changed since after_job; the error says how */
    DRIVE_REFUSED, /* the job has failed; the error says why */
};

/* Opens and claims the drive, and checks its identity, the guards and after_job. Fills in the
 * job-start record: `pause_ns` and `flags`, and with opens_run `bench`, `drive` and `health`. */
enum drive_start drive_begin_job(struct drive *drive, const struct drive_job *job, json_t *record,
                                 struct error *error);
/* Restores the write cache, takes back a lent drive and drops the claim. Fills in the job-end
 * record: `ended_ns` and `flags` (added to any that are there), and `health` if ends_run, which is
 * for closes_run and for a job that failed or was cancelled. */
void drive_end_job(struct drive *drive, bool ends_run, json_t *record);

/* Read-write and O_DIRECT. Any thread may use it during the job; none may close it. */
int drive_descriptor(const struct drive *drive);
/* What the agent knows of the data on it. */
struct stamps *drive_stamps(struct drive *drive);

/* Around every step, with no request in flight. What the kernel counted beyond the report's
 * read_bytes and write_bytes and this module's own discards is another program's, and adds a flag
 * to the report; so do requests that were merged or split, load on another drive of the set, a full
 * link and a reset. Pass complete = false after a step that
 * failed, whose byte counts may fall short. */
void drive_begin_step(struct drive *drive, enum step_kind kind);
void drive_end_step(struct drive *drive, struct step_report *report, bool complete);
/* Adds a flag if the kernel's queues have no room for this many requests from so many threads. */
void drive_judge_depth(struct drive *drive, uint64_t requests, uint64_t threads,
                       struct step_report *report);
/* From any thread; it never waits for the drive. False if the job under way is void, because the
 * bench has slept or, if it minds that, the drive's controller was reset. */
bool drive_check_undisturbed(struct drive *drive, bool minds_reset, struct error *error);
/* From any thread during a step. Requests to a drive that was pulled fail a moment before the
 * kernel removes it: if patient, it waits that moment. */
bool drive_is_gone(struct drive *drive, bool patient);
/* After a step has failed: if the drive is gone, the error says so first. */
void drive_explain_failure(struct drive *drive, struct error *error);

/* One blocking discard, from any thread during a step. The caller cuts a long range into chunks. */
bool drive_discard(struct drive *drive, uint64_t offset_bytes, uint64_t length_bytes,
                   struct error *error);

enum drive_purge { DRIVE_PURGED, DRIVE_PURGE_UNSUPPORTED, DRIVE_PURGE_FAILED };

/* An NVMe format, or a SATA sanitize or security erase; it sets the report's fact `method`. If the
 * drive has none, the caller discards it instead, and `method` is already "discard". It fails
 * rather than take other namespaces with it. */
enum drive_purge drive_purge(struct drive *drive, struct step_report *report, struct error *error);
/* Until the job ends, or the next start after a crash. Sets the report's fact `write_cache`, or
 * adds a flag if the drive cannot. */
void drive_set_write_cache(struct drive *drive, bool enabled, struct step_report *report);

struct drive_heat {
    uint8_t sensor_count;                /* 0 without a reading */
    int16_t centi_c[SAMPLE_MAX_SENSORS]; /* the drive's main figure first */
    bool has_counters;
    uint64_t throttle_count; /* the sum of its thermal counters: only a rise means anything */
};

/* From any thread during the job. It is one command to the drive, and may block. */
struct drive_heat drive_read_heat(struct drive *drive);

/* Each is NaN if the drive names none. */
struct drive_thresholds {
    double warning_c, critical_c;
};

/* It asks the drive once in a job. */
struct drive_thresholds drive_read_thresholds(struct drive *drive);

/* exFAT has no UUID, and its label holds only this much of one. */
enum { EXFAT_LABEL_BYTES = 11 };

struct uuid {
    char text[37];
};

/* A new UUID for mkfs, noted durably: a file system with it is the agent's own after a crash too.
 */
bool drive_reserve_uuid(struct drive *drive, struct uuid *uuid, struct error *error);

struct drive_loan {
    struct disk disk; /* for mkfs and mount; a regular file needs a loop device first */
};

/* Drops the exclusive claim, which would block mkfs and mount, within a job that `writes`. Until
 * the drive is taken back all that the kernel counts on it is taken as the agent's own. Mount it
 * where a crash leaves nothing mounted. */
bool drive_lend(struct drive *drive, struct drive_loan *loan, struct error *error);
/* Makes the open loop device over a regular file the loan's disk, until it is abandoned. */
bool drive_adopt_loop(struct drive *drive, int loop, struct drive_loan *loan, struct error *error);
void drive_abandon_loop(struct drive *drive);
/* Around a time in which the agent uses the drive only through its file system. Any other reading
 * or writing adds a flag. */
void drive_begin_mount(struct drive *drive);
void drive_end_mount(struct drive *drive, json_t *flags);
/* After unmounting. */
bool drive_take_back(struct drive *drive, struct error *error);

/* The `facts` of a hello: board, CPU, memory, kernel, governor, mitigations. A new object. */
json_t *bench_facts(const char *root);
/* `ssdlab-agent list`: every disk, and whether it could be used. It only reads. state may be NULL;
 * with it, what the agent itself left on a drive is told apart. */
bool drive_print_list(const char *root, const char *state, bool as_json, FILE *out,
                      struct error *error);
/* `ssdlab-agent doctor`: what would skew results, and how to fix it. Gives the number of findings.
 */
size_t drive_print_doctor(const char *root, FILE *out);
/* `ssdlab-agent report`: both of those, and all else that is known of the bench and its disks. */
void drive_print_report(const char *root, const char *state, FILE *out);
/* `ssdlab-agent forget NAME`: drops what a --drive or --erase of this spelling is bound to, so that
 * the next start binds it anew. The caller has locked the state folder. */
bool drive_forget(const char *state, const char *name, struct error *error);
