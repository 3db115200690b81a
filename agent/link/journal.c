#include "agent/link/journal.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>

#include "agent/engine/wakeup.h"
#include "agent/steps/job.h"
#include "proto/clock.h"
#include "proto/file.h"
#include "proto/text.h"
#include "proto/units.h"

enum {
    CHUNK_BYTES = 65536,
    EMPTIED_FROM_BYTES = 1 << 20,
    MOST_UNWRITTEN_BYTES = 4 << 20,
    LEAST_ROOM_BYTES = 128 << 10,
};

static const char line_start[] = "{\"seq\":";
static const char file_suffix[] = ".jsonl";
static const char crash_cause[] = "the agent crashed, or the bench was restarted";

/* Its bytes are those of the file, followed by those that could not be written to it. */
struct journal {
    struct spool *spool;
    uint64_t job;
    char *path;
    pthread_mutex_t lock;
    int descriptor;
    uint64_t file_bytes;
    struct buffer unwritten;
    bool cannot_write;
    struct error write_error;
    uint64_t last_seq;
    uint64_t emptied_seq; /* records up to this one are no longer here */
    bool ended, dropped;
    bool end_is_in_doubt; /* see journal_acknowledge */

    uint64_t acknowledged_seq, acknowledged_bytes;
    atomic_uint acknowledgements; /* what journal_await_room sleeps on */
    uint64_t bytes_a_tick_ago, synced_bytes;
};

json_t *spool_open(struct spool *spool, const char *state, uint64_t limit_bytes,
                   struct error *error)
{
    *spool = (struct spool){.folder = text_format("%s/spool", state), .limit_bytes = limit_bytes};
    if (!file_make_folder(spool->folder, 0700, error))
        return NULL;
    DIR *folder = opendir(spool->folder);
    if (folder == NULL) {
        error_write_errno(error, errno, "cannot read %s", spool->folder);
        return NULL;
    }
    json_t *jobs = json_array();
    for (const struct dirent *entry; (entry = readdir(folder)) != NULL;) {
        char *rest;
        long long job = strtoll(entry->d_name, &rest, 10);
        if (job > 0 && text_equal(rest, file_suffix))
            json_array_append_new(jobs, json_integer(job));
    }
    closedir(folder);
    return jobs;
}

void spool_close(struct spool *spool)
{
    free(TAKE(spool->folder));
}

bool spool_check_disk(const struct spool *spool, struct error *error)
{
    struct disk_space disk;
    if (access(spool->folder, W_OK) != 0)
        return error_from_errno(error, errno, "the agent cannot write to its state folder");
    if (!file_measure_disk(spool->folder, &disk, error) || disk.free_bytes >= LEAST_ROOM_BYTES)
        return true;
    /* Root may have room where others have none. */
    AUTO_CLOSE int trial = file_open_scratch(spool->folder, error);
    if (trial >= 0 && posix_fallocate(trial, 0, LEAST_ROOM_BYTES) == 0)
        return true;
    return error_set(error, ERROR_UNAVAILABLE, "the disk of the agent's state folder is full");
}

static uint64_t size_bytes(const struct journal *journal)
{
    return journal->file_bytes + journal->unwritten.size;
}

static void open_file(struct journal *journal, int flags)
{
    journal->descriptor = open(journal->path, O_RDWR | O_APPEND | O_CLOEXEC | flags, 0600);
    journal->cannot_write = journal->descriptor < 0;
    if (journal->cannot_write)
        error_write_errno(&journal->write_error, errno, "cannot open %s", journal->path);
}

static struct journal *open_journal(struct spool *spool, uint64_t job, int flags)
{
    struct journal *journal = memory_new(1, sizeof *journal);
    *journal =
        (struct journal){.spool = spool,
                         .job = job,
                         .path = text_format("%s/%" PRIu64 "%s", spool->folder, job, file_suffix),
                         .lock = PTHREAD_MUTEX_INITIALIZER};
    open_file(journal, flags);
    return journal;
}

struct journal *journal_create(struct spool *spool, uint64_t job)
{
    return open_journal(spool, job, O_CREAT | O_TRUNC);
}

/* Appends about so many bytes of whole lines, and at least one if there is one. */
static void read_lines(struct journal *journal, uint64_t from, size_t budget_bytes,
                       struct buffer *out)
{
    size_t start = out->size, whole = start;
    while (from < size_bytes(journal) && (whole == start || out->size - start < budget_bytes)) {
        char *chunk = buffer_reserve(out, CHUNK_BYTES);
        uint64_t left =
            (from < journal->file_bytes ? journal->file_bytes : size_bytes(journal)) - from;
        ssize_t size = left < CHUNK_BYTES ? (ssize_t)left : CHUNK_BYTES;
        if (from < journal->file_bytes)
            size = pread(journal->descriptor, chunk, (size_t)size, (off_t)from);
        else
            memcpy(chunk, journal->unwritten.data + (from - journal->file_bytes), (size_t)size);
        if (size <= 0)
            break;
        const char *last_break = memrchr(chunk, '\n', (size_t)size);
        if (last_break != NULL)
            whole = (size_t)(last_break + 1 - out->data);
        buffer_commit(out, (size_t)size);
        from += (uint64_t)size;
    }
    buffer_truncate(out, whole);
}

/* Where the first line from here on begins that is not passed. */
static uint64_t pass_lines(struct journal *journal, uint64_t from,
                           bool (*passes)(struct journal *, const char *line, size_t size))
{
    for (;;) {
        AUTO_BUFFER struct buffer lines = {0};
        read_lines(journal, from, CHUNK_BYTES, &lines);
        if (lines.size == 0)
            return from;
        for (size_t at = 0; at < lines.size;) {
            const char *line = lines.data + at;
            size_t size = (size_t)((const char *)rawmemchr(line, '\n') - line) + 1;
            if (!passes(journal, line, size))
                return from;
            at += size;
            from += size;
        }
    }
}

static bool is_job_end(const json_t *record)
{
    return text_equal(json_get_text(record, "type"), "job-end");
}

static bool take_up_line(struct journal *journal, const char *line, size_t size)
{
    struct error ignored;
    json_auto_t *record = json_parse(line, size, &ignored);
    if (!text_starts_with(line, line_start) || json_get_count(record, "seq") <= journal->last_seq)
        return false;
    if (journal->last_seq == 0)
        journal->emptied_seq = json_get_count(record, "seq") - 1;
    journal->last_seq = json_get_count(record, "seq");
    journal->ended = is_job_end(record);
    return true;
}

static void append(struct journal *journal, const json_t *record)
{
    AUTO_BUFFER struct buffer members = {0};
    AUTO_BUFFER struct buffer line = {0};
    json_write(&members, record);
    /* The number comes first, so that it can be found without parsing the line. */
    buffer_format(&line, "%s%" PRIu64 ",\"job\":%" PRIu64 ",%s\n", line_start, ++journal->last_seq,
                  journal->job, members.data + 1);
    journal->cannot_write =
        journal->cannot_write ||
        !file_write_all(journal->descriptor, line.data, line.size, &journal->write_error);
    if (journal->cannot_write)
        buffer_add(&journal->unwritten, line.data, line.size);
    else
        journal->file_bytes += line.size;
    journal->ended = is_job_end(record);
    atomic_fetch_add(&journal->spool->waiting_bytes, line.size);
}

static void append_crash(struct journal *journal)
{
    json_auto_t *record = job_end_record(JOB_INTERRUPTED, crash_cause);
    append(journal, record);
}

struct journal *journal_recover(struct spool *spool, uint64_t job)
{
    struct journal *journal = open_journal(spool, job, 0);
    off_t size = lseek(journal->descriptor, 0, SEEK_END);
    journal->file_bytes = size > 0 ? (uint64_t)size : 0;
    journal->file_bytes = pass_lines(journal, 0, take_up_line);
    journal->cannot_write |= ftruncate(journal->descriptor, (off_t)journal->file_bytes) != 0;
    atomic_fetch_add(&spool->waiting_bytes, journal->file_bytes);
    if (!journal->ended)
        append_crash(journal);
    journal->end_is_in_doubt = true;
    return journal;
}

static void set_acknowledged_bytes(struct journal *journal, uint64_t bytes)
{
    atomic_fetch_sub(&journal->spool->waiting_bytes, bytes - journal->acknowledged_bytes);
    journal->acknowledged_bytes = bytes;
    atomic_fetch_add(&journal->acknowledgements, 1);
    wakeup_all(&journal->acknowledgements);
}

void journal_close(struct journal *journal)
{
    if (!journal->dropped && journal->descriptor >= 0)
        fdatasync(journal->descriptor);
    set_acknowledged_bytes(journal, size_bytes(journal));
    descriptor_release(&journal->descriptor);
    buffer_free(&journal->unwritten);
    free(journal->path);
    free(journal);
}

bool journal_add(struct journal *journal, const json_t *record, struct error *error)
{
    pthread_mutex_lock(&journal->lock);
    if (!journal->dropped)
        append(journal, record);
    bool has_room = journal->unwritten.size <= MOST_UNWRITTEN_BYTES;
    if (!has_room)
        *error = journal->write_error;
    pthread_mutex_unlock(&journal->lock);
    if (!has_room)
        return error_prefix(error, "the agent's spool");
    const struct spool *spool = journal->spool;
    if (atomic_load(&spool->waiting_bytes) <= spool->limit_bytes)
        return true;
    return error_set(error, ERROR_TOO_LARGE,
                     "the agent's spool reached its limit of %s (--spool-limit) while the daemon "
                     "was away",
                     units_format_size((double)spool->limit_bytes, UNITS_BINARY).text);
}

uint64_t journal_waiting_bytes(struct journal *journal)
{
    pthread_mutex_lock(&journal->lock);
    uint64_t bytes = size_bytes(journal) - journal->acknowledged_bytes;
    pthread_mutex_unlock(&journal->lock);
    return bytes;
}

static bool wants_emptying(const struct journal *journal)
{
    return journal->cannot_write || journal->file_bytes >= EMPTIED_FROM_BYTES;
}

/* A drive that is always ahead would never let its journal be emptied. */
static bool has_room_ahead(struct journal *journal, uint64_t most_bytes)
{
    pthread_mutex_lock(&journal->lock);
    uint64_t bytes = size_bytes(journal) - journal->acknowledged_bytes;
    bool has_room = bytes <= (wants_emptying(journal) ? 0 : most_bytes);
    pthread_mutex_unlock(&journal->lock);
    return has_room;
}

void journal_await_room(struct journal *journal, uint64_t most_bytes, struct control *control)
{
    for (;;) {
        unsigned seen = atomic_load(&journal->acknowledgements);
        if (has_room_ahead(journal, most_bytes) || control_stopping(control))
            return;
        wakeup_wait(&journal->acknowledgements, seen, clock_boot_ns() + 200 * NS_PER_MS);
    }
}

void journal_read(struct journal *journal, size_t budget_bytes, struct buffer *out)
{
    size_t start = out->size;
    pthread_mutex_lock(&journal->lock);
    read_lines(journal, journal->acknowledged_bytes, budget_bytes, out);
    pthread_mutex_unlock(&journal->lock);
    for (size_t i = start; i < out->size; i++)
        if (out->data[i] == '\n')
            out->data[i] = ',';
}

static bool is_acknowledged(struct journal *journal, const char *line, size_t size)
{
    return strtoull(line + strlen(line_start), NULL, 10) <= journal->acknowledged_seq;
}

/* A job of months must not fill the disk, and one whose disk was full tries it again. */
static void empty_if_acknowledged(struct journal *journal)
{
    if (!wants_emptying(journal) || journal->ended || journal->dropped ||
        journal->acknowledged_bytes < size_bytes(journal))
        return;
    if (journal->descriptor < 0)
        open_file(journal, O_CREAT);
    journal->cannot_write = journal->descriptor < 0 || ftruncate(journal->descriptor, 0) != 0;
    buffer_free(&journal->unwritten);
    journal->emptied_seq = journal->last_seq;
    journal->file_bytes = journal->acknowledged_bytes = 0;
    journal->bytes_a_tick_ago = journal->synced_bytes = 0;
}

bool journal_has_lost(struct journal *journal, uint64_t seq)
{
    pthread_mutex_lock(&journal->lock);
    bool has_lost = seq < journal->emptied_seq;
    pthread_mutex_unlock(&journal->lock);
    return has_lost;
}

bool journal_acknowledge(struct journal *journal, uint64_t seq)
{
    pthread_mutex_lock(&journal->lock);
    bool is_news = seq != journal->acknowledged_seq;
    /* A daemon that was restored from a backup knows less than it did. */
    uint64_t from = seq >= journal->acknowledged_seq ? journal->acknowledged_bytes : 0;
    journal->acknowledged_seq = seq;
    set_acknowledged_bytes(journal, pass_lines(journal, from, is_acknowledged));
    /* A power cut can take records from the file that the daemon has. It then skips our end as a
     * number that it has stored, and goes on wanting the job. */
    if (journal->end_is_in_doubt && seq >= journal->last_seq) {
        journal->end_is_in_doubt = false;
        journal->last_seq = seq;
        append_crash(journal);
    }
    empty_if_acknowledged(journal);
    pthread_mutex_unlock(&journal->lock);
    return is_news;
}

bool journal_is_settled(struct journal *journal)
{
    pthread_mutex_lock(&journal->lock);
    bool settled =
        journal->dropped || (journal->ended && journal->acknowledged_bytes == size_bytes(journal));
    pthread_mutex_unlock(&journal->lock);
    return settled;
}

void journal_drop(struct journal *journal)
{
    pthread_mutex_lock(&journal->lock);
    if (!journal->dropped)
        unlink(journal->path);
    journal->dropped = true;
    set_acknowledged_bytes(journal, size_bytes(journal));
    pthread_mutex_unlock(&journal->lock);
}

int journal_take_unsynced(struct journal *journal)
{
    pthread_mutex_lock(&journal->lock);
    bool is_due = journal->acknowledged_bytes < journal->bytes_a_tick_ago &&
                  journal->synced_bytes < journal->file_bytes;
    journal->bytes_a_tick_ago = journal->file_bytes;
    if (is_due)
        journal->synced_bytes = journal->file_bytes;
    pthread_mutex_unlock(&journal->lock);
    return is_due ? fcntl(journal->descriptor, F_DUPFD_CLOEXEC, 0) : -1;
}
