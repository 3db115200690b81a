/* The lab joins the method and the scheduler to the store. All work on it is a task: writes run on
 * the one writer thread and are committed in groups, reads on a few threads with read-only
 * connections, in lanes by their weight. The other headers of this folder are the
 * functions that a task may call. */
#pragma once

#include <stdint.h>

#include "daemon/method/method.h"
#include "proto/error.h"
#include "proto/json.h"

struct db;
struct lab;

struct lab_options {
    const char *data_folder;
    struct lab_policy policy;
    uint64_t disk_warning_bytes; /* 0 to go by the size of the disk */
    /* After the commit, and at the start for those not yet settled. It borrows the notice and must
     * not block. Each has {id, time, event}: "run-done", "run-failed" and "run-held" with
     * run: {id, drive, label, suite, state, error}, "bench-lost" with bench: NAME, "disk-low" and
     * "disk-full" with free_bytes. May be NULL. */
    void (*on_notice)(void *listener, struct lab *lab, const json_t *notice);
    void *listener;
};

/* A read waits only for those of its own lane. The last two have one thread each, which bounds the
 * daemon's memory. */
enum lane {
    LANE_LIGHT,
    LANE_HEAVY, /* up to a second or so, and tens of MiB */
    LANE_BULK,  /* up to minutes: documents, uploads and backups */
    LANE_COUNT,
};

/* What a task works with. The store is writable only in a task given to lab_write. */
struct lab_context {
    struct lab *lab;
    struct db *db;
    struct lab_task *task;
    /* What a reader has worked out for this turn of a write; see results/analysis.h. */
    int64_t analysed_trial;
    const json_t *outcomes;
};

/* The caller owns it, zeroes it, sets run and done, and keeps it alive until done is called. */
struct lab_task {
    /* A write that returns false is undone. A poll that has to wait is run again later. */
    bool (*run)(struct lab_task *task, struct lab_context *context, struct error *error);
    /* On one of the lab's threads, exactly once; for a write, after its commit. If that failed,
     * ok is false although run succeeded. */
    void (*done)(struct lab_task *task);
    /* A small write that frees space or stops work, and so is taken even on a full disk. */
    bool uses_reserve;
    bool ok;
    struct error error;

    /* The lab's own. */
    struct lab_task *next;
    uint64_t wait_until_ns;
    bool waits, goes_on;
    bool (*detour)(void *state, struct lab_context *context, struct error *error);
    void *detour_state;
    void *waiter;
};

/* Makes the folder if need be, locks it, and opens or migrates the store. */
struct lab *lab_open(const struct lab_options *options, struct error *error);
/* Every task is done when this returns, waiting polls too. None may be added meanwhile. */
void lab_close(struct lab *lab);

/* The database in a data folder. The caller frees it. */
char *lab_store_path(const char *data_folder);

/* From any thread. */
void lab_write(struct lab *lab, struct lab_task *task);
void lab_read(struct lab *lab, enum lane lane, struct lab_task *task);
/* A write that blocks, for start-up and tests. It sets the task's done itself. */
bool lab_write_and_wait(struct lab *lab, struct lab_task *task);

/* The listener needs this notice no more. From any thread. */
void lab_settle_notice(struct lab *lab, const char *id);

/* For a long write, which must leave the writer to others: once it has returned true and is
 * committed, it is run again instead of being done. */
void lab_go_on(struct lab_context *context);
/* The same, with this read in between, on a thread that does one such at a time. If that fails,
 * the task is done and has failed. */
void lab_go_on_after(struct lab_context *context,
                     bool (*read)(void *state, struct lab_context *context, struct error *error),
                     void *state);
bool lab_goes_on(const struct lab_context *context);

struct lab_counters {
    uint64_t revision; /* rises when anything but samples is committed */
    uint64_t samples, commits, failed_commits;
};

struct lab_counters lab_count(struct lab *lab);

/* Lists are paged by key. A function that takes a page returns a JSON array, and sets next to the
 * `after` of the following page, or to 0 on the last. */
struct page {
    int64_t after; /* 0 for the first page */
    size_t limit;
    int64_t next;
};

/* Makes a page of rows with an "id", fetched with a limit one above the page's. NULL stays NULL. */
json_t *lab_close_page(json_t *rows, struct page *page);
