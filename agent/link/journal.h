/* One job's records in the spool: a file of numbered JSON lines, and how far the daemon has
 * acknowledged them. Any thread may add; the other calls belong to one thread. */
#pragma once

#include <stdatomic.h>

#include "agent/engine/control.h"
#include "proto/json.h"

/* What the journals of an agent share. */
struct spool {
    char *folder;
    uint64_t limit_bytes;
    _Atomic uint64_t waiting_bytes; /* of records that are not yet acknowledged */
};

struct journal;

/* Makes the folder, and gives a new list of the jobs that an earlier process left in it. */
json_t *spool_open(struct spool *spool, const char *state, uint64_t limit_bytes,
                   struct error *error);
void spool_close(struct spool *spool);

/* False, with the cause, while nothing can be written to its disk. */
bool spool_check_disk(const struct spool *spool, struct error *error);

/* While its file cannot be made or written, it keeps its records in memory, up to a limit. */
struct journal *journal_create(struct spool *spool, uint64_t job);
/* Of an earlier process. A torn tail is cut off, and a job that had not ended is interrupted. */
struct journal *journal_recover(struct spool *spool, uint64_t job);
/* The file stays unless it has been dropped. */
void journal_close(struct journal *journal);

/* Always keeps the record, under the next number. False if the job should stop making them. */
bool journal_add(struct journal *journal, const json_t *record, struct error *error);
/* Waits until no more than this is unacknowledged, or the job is told to stop. */
void journal_await_room(struct journal *journal, uint64_t most_bytes, struct control *control);

uint64_t journal_waiting_bytes(struct journal *journal);
/* Appends the first unacknowledged records, each followed by a comma: about so many bytes, and at
 * least one record if there is any. */
void journal_read(struct journal *journal, size_t budget_bytes, struct buffer *out);
/* The daemon has all up to this number, and wants the rest. False if that is no news. */
bool journal_acknowledge(struct journal *journal, uint64_t seq);
/* The daemon wants records that it had acknowledged and that are gone, as after a restore. */
bool journal_has_lost(struct journal *journal, uint64_t seq);
/* The job has ended and the daemon has all of it, or the journal has been dropped. */
bool journal_is_settled(struct journal *journal);
/* Removes the file, and ignores whatever is added from now on. */
void journal_drop(struct journal *journal);

/* Call each second. If records have waited since the last call and may not be on the disk yet,
 * gives a new descriptor for the caller to sync and close; else -1. */
int journal_take_unsynced(struct journal *journal);
