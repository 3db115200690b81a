#include "db/samples.h"

#include "db/sample_reader.h"
#include "db/sql.h"

enum {
    CHAIN_SAMPLES = 200,  /* a chain this long is packed; that chunk about fills a page */
    CHUNK_SAMPLES = 4096, /* the most in one chunk */
    JOURNAL_LAG_ROWS = 4000000,
    JOURNAL_TRIM_ROWS = 100000, /* at a time */
};

static bool read_cursor(sqlite3_stmt *row, void *context, struct error *error)
{
    struct job_cursor *cursor = context;
    cursor->seq = sqlite3_column_int64(row, 0);
    cursor->step = sqlite3_column_int64(row, 1);
    cursor->chain_first = sqlite3_column_int64(row, 2);
    cursor->chain_last = sqlite3_column_int64(row, 3);
    cursor->chain_samples = sqlite3_column_int64(row, 4);
    return true;
}

bool db_load_cursor(struct db *db, int64_t job, struct job_cursor *cursor, struct error *error)
{
    *cursor = (struct job_cursor){.job = job};
    return sql_each(db,
                    "SELECT seq, step, chain_first, chain_last, chain_samples FROM job_cursors"
                    " WHERE job = ?",
                    SQL_ARGS(SQL_INT(job)), read_cursor, cursor, error);
}

bool db_save_cursor(struct db *db, const struct job_cursor *cursor, struct error *error)
{
    return sql_run(db,
                   "UPDATE job_cursors SET seq = ?, step = ?, chain_first = ?, chain_last = ?,"
                   " chain_samples = ? WHERE job = ?",
                   SQL_ARGS(SQL_INT(cursor->seq), SQL_ID(cursor->step), SQL_ID(cursor->chain_first),
                            SQL_ID(cursor->chain_last), SQL_INT(cursor->chain_samples),
                            SQL_INT(cursor->job)),
                   error);
}

static bool note_if_unfolded(struct db *db, int64_t step, struct error *error)
{
    bool due = false;
    if (!sample_mark_is_due(db, step, &due, error))
        return false;
    if (!due)
        return true;
    return sql_run(db, "INSERT OR IGNORE INTO unfolded_steps VALUES (?)", SQL_ARGS(SQL_INT(step)),
                   error);
}

bool db_store_samples(struct db *db, int64_t step, const struct series *samples,
                      struct error *error)
{
    for (size_t at = 0; at < samples->count; at += CHUNK_SAMPLES) {
        size_t count = samples->count - at < CHUNK_SAMPLES ? samples->count - at : CHUNK_SAMPLES;
        AUTO_BUFFER struct buffer packed = {0};
        samples_pack(samples->items + at, count, &packed);
        if (!sql_run(db, "INSERT INTO sample_chunks (step, count, packed) VALUES (?, ?, ?)",
                     SQL_ARGS(SQL_INT(step), SQL_INT(count), SQL_BYTES(packed.data, packed.size)),
                     error))
            return false;
    }
    if (samples->count == 0)
        return true;
    return note_if_unfolded(db, step, error);
}

bool db_pack_samples(struct db *db, struct job_cursor *cursor, struct error *error)
{
    AUTO_SERIES struct series samples = {0};
    if (!sample_chain_load(db, cursor->chain_last, &samples, error))
        return false;
    cursor->chain_first = cursor->chain_last = 0;
    cursor->chain_samples = 0;
    return db_store_samples(db, cursor->step, &samples, error);
}

bool db_append_samples(struct db *db, struct job_cursor *cursor, const struct series *samples,
                       struct error *error)
{
    /* As when an agent empties its spool: these make a chunk by themselves. */
    if (samples->count >= CHAIN_SAMPLES) {
        if (!db_pack_samples(db, cursor, error))
            return false;
        return db_store_samples(db, cursor->step, samples, error);
    }
    AUTO_BUFFER struct buffer packed = {0};
    samples_pack(samples->items, samples->count, &packed);
    cursor->chain_last = sql_insert(
        db, "INSERT INTO sample_journal (previous, packed) VALUES (?, ?)",
        SQL_ARGS(SQL_ID(cursor->chain_last), SQL_BYTES(packed.data, packed.size)), error);
    if (cursor->chain_last == 0)
        return false;
    if (cursor->chain_first == 0)
        cursor->chain_first = cursor->chain_last;
    cursor->chain_samples += samples->count;
    /* Streams that began together must not all be packed in the same second. */
    uint64_t stagger = (uint64_t)cursor->step % (CHAIN_SAMPLES / 2);
    if (cursor->chain_samples + stagger < CHAIN_SAMPLES)
        return true;
    return db_pack_samples(db, cursor, error);
}

/* A bench that went away in mid-step would otherwise pin the journal for ever. */
static bool pack_stalled_chain(struct db *db, struct error *error)
{
    int64_t job = 0;
    struct job_cursor cursor;
    if (!sql_integer(db,
                     "SELECT job FROM job_cursors"
                     " WHERE chain_first < (SELECT max(id) FROM sample_journal) - ? LIMIT 1",
                     SQL_ARGS(SQL_INT(JOURNAL_LAG_ROWS)), &job, error))
        return false;
    if (job == 0)
        return true;
    if (!db_load_cursor(db, job, &cursor, error))
        return false;
    if (!db_pack_samples(db, &cursor, error))
        return false;
    return db_save_cursor(db, &cursor, error);
}

bool db_trim_journal(struct db *db, struct error *error)
{
    static const char sql[] =
        "DELETE FROM sample_journal WHERE id < min((SELECT min(id) FROM sample_journal) + ?1,"
        " (SELECT coalesce(min(chain_first), ?2) FROM job_cursors))";
    if (!pack_stalled_chain(db, error))
        return false;
    return sql_run(db, sql, SQL_ARGS(SQL_INT(JOURNAL_TRIM_ROWS), SQL_INT(INT64_MAX)), error);
}
