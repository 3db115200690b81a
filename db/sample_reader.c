#include "db/sample_reader.h"

#include "db/sql.h"

#define CURSOR_OF_STEP                                                                             \
    " FROM job_cursors WHERE job = (SELECT job FROM steps WHERE id = ?1) AND step = ?1"

static bool read_mark(sqlite3_stmt *row, void *context, struct error *error)
{
    struct sample_mark *mark = context;
    mark->place.position = sqlite3_column_int64(row, 0);
    mark->place.elapsed_ns = sqlite3_column_int64(row, 1);
    mark->place.written_bytes = sqlite3_column_int64(row, 2);
    mark->chunk = sqlite3_column_int64(row, 3);
    mark->chunk_position = sqlite3_column_int64(row, 4);
    return true;
}

bool sample_mark_find(struct db *db, int64_t step, struct sample_place limit,
                      struct sample_mark *mark, struct error *error)
{
    static const char sql[] =
        "SELECT position, elapsed_ns, written_bytes, chunk, chunk_position FROM sample_marks"
        " WHERE step = ? AND position <= ? AND elapsed_ns <= ? AND written_bytes <= ?"
        " ORDER BY position DESC LIMIT 1";
    *mark = (struct sample_mark){0};
    return sql_each(db, sql,
                    SQL_ARGS(SQL_INT(step), SQL_INT(limit.position), SQL_INT(limit.elapsed_ns),
                             SQL_INT(limit.written_bytes)),
                    read_mark, mark, error);
}

static bool count_chunked(struct db *db, int64_t step, struct sample_mark *last, uint64_t *count,
                          struct error *error)
{
    int64_t later = 0;
    if (!sample_mark_find(db, step, SAMPLE_PLACE_END, last, error))
        return false;
    if (!sql_integer(db, "SELECT sum(count) FROM sample_chunks WHERE step = ? AND id >= ?",
                     SQL_ARGS(SQL_INT(step), SQL_INT(last->chunk)), &later, error))
        return false;
    *count = last->chunk_position + later;
    return true;
}

bool sample_mark_is_due(struct db *db, int64_t step, bool *due, struct error *error)
{
    struct sample_mark last;
    uint64_t count = 0;
    if (!count_chunked(db, step, &last, &count, error))
        return false;
    *due = count >= last.place.position + FOLD_SAMPLES;
    return true;
}

bool db_count_samples(struct db *db, int64_t step, uint64_t *count, struct error *error)
{
    struct sample_mark last;
    int64_t chained = 0;
    if (!count_chunked(db, step, &last, count, error))
        return false;
    if (!sql_integer(db, "SELECT chain_samples" CURSOR_OF_STEP, SQL_ARGS(SQL_INT(step)), &chained,
                     error))
        return false;
    *count += chained;
    return true;
}

static bool unpack_row(sqlite3_stmt *row, void *samples, struct error *error)
{
    const void *packed = sqlite3_column_blob(row, 0);
    return samples_unpack(packed, sqlite3_column_bytes(row, 0), samples, error);
}

bool sample_chain_load(struct db *db, int64_t last, struct series *samples, struct error *error)
{
    static const char sql[] =
        "WITH RECURSIVE chain AS (SELECT * FROM sample_journal WHERE id = ?"
        "  UNION ALL SELECT j.* FROM chain JOIN sample_journal j ON j.id = chain.previous)"
        " SELECT packed FROM chain ORDER BY id";
    if (last == 0)
        return true;
    return sql_each(db, sql, SQL_ARGS(SQL_INT(last)), unpack_row, samples, error);
}

/* Goes through a step's chunks, and then its chain. */
struct reader {
    struct db *db;
    int64_t step;
    uint64_t position; /* of the next sample to give */
    int64_t chunk, next_chunk;
    struct series held;
    uint64_t held_from, held_end;
    bool holds_chain;
};

static void reader_free(struct reader *reader)
{
    series_free(&reader->held);
}

static struct reader reader_at(struct db *db, int64_t step, const struct sample_mark *mark,
                               uint64_t position)
{
    return (struct reader){.db = db,
                           .step = step,
                           .position = position,
                           .next_chunk = mark->chunk,
                           .held_end = mark->chunk_position};
}

static bool hold_chunk(sqlite3_stmt *row, void *context, struct error *error)
{
    struct reader *reader = context;
    reader->held_end += sqlite3_column_int64(row, 1);
    reader->chunk = sqlite3_column_int64(row, 2);
    reader->next_chunk = reader->chunk + 1;
    if (reader->held_end <= reader->position)
        return true;
    if (!unpack_row(row, &reader->held, error))
        return false;
    if (reader->held_from + reader->held.count != reader->held_end)
        return error_set(error, ERROR_INVALID, "stored samples are damaged");
    return true;
}

static bool hold_chain(struct reader *reader, struct error *error)
{
    int64_t last = 0;
    reader->holds_chain = true;
    if (!sql_integer(reader->db, "SELECT chain_last" CURSOR_OF_STEP,
                     SQL_ARGS(SQL_INT(reader->step)), &last, error))
        return false;
    if (!sample_chain_load(reader->db, last, &reader->held, error))
        return false;
    reader->held_end += reader->held.count;
    return true;
}

static bool hold_next(struct reader *reader, struct error *error)
{
    static const char sql[] = "SELECT iif(count > ?3, packed, NULL), count, id FROM sample_chunks"
                              " WHERE step = ?1 AND id >= ?2 ORDER BY id LIMIT 1";
    int64_t wanted = reader->next_chunk;
    series_free(&reader->held);
    reader->held_from = reader->held_end;
    if (!sql_each(reader->db, sql,
                  SQL_ARGS(SQL_INT(reader->step), SQL_INT(wanted),
                           SQL_INT(reader->position - reader->held_from)),
                  hold_chunk, reader, error))
        return false;
    if (reader->next_chunk == wanted)
        return hold_chain(reader, error);
    return true;
}

/* Lends the sample until the next call; NULL after the last. */
static bool read_sample(struct reader *reader, const struct sample **sample, struct error *error)
{
    while (reader->position >= reader->held_end && !reader->holds_chain)
        if (!hold_next(reader, error))
            return false;
    *sample = NULL;
    if (reader->position < reader->held_end)
        *sample = &reader->held.items[reader->position++ - reader->held_from];
    return true;
}

bool db_load_samples(struct db *db, int64_t step, uint64_t first, uint64_t limit,
                     struct series *samples, struct error *error)
{
    struct sample_mark mark;
    if (!sample_mark_find(db, step, sample_place_by_position(first), &mark, error))
        return false;
    CLEANUP(reader_free) struct reader reader = reader_at(db, step, &mark, first);
    for (; limit > 0; limit--) {
        const struct sample *sample = NULL;
        if (!read_sample(&reader, &sample, error))
            return false;
        if (sample == NULL)
            break;
        *ARRAY_APPEND(samples->items, samples->count) = *sample;
    }
    return true;
}

/* The last place that is not beyond the limit, with the chunk that has the sample before it. */
static bool walk_to(struct db *db, int64_t step, struct sample_place limit,
                    struct sample_mark *reached, struct error *error)
{
    if (!sample_mark_find(db, step, limit, reached, error))
        return false;
    struct sample_place *place = &reached->place;
    CLEANUP(reader_free) struct reader reader = reader_at(db, step, reached, place->position);
    while (place->position < limit.position) {
        const struct sample *sample = NULL;
        if (!read_sample(&reader, &sample, error))
            return false;
        if (sample == NULL || sample->end_ns > limit.elapsed_ns ||
            place->written_bytes + sample->write_bytes > limit.written_bytes)
            break;
        place->position++;
        place->elapsed_ns = sample->end_ns;
        place->written_bytes += sample->write_bytes;
        reached->chunk = reader.chunk;
        reached->chunk_position = reader.held_from;
    }
    return true;
}

bool db_find_place(struct db *db, int64_t step, struct sample_place limit,
                   struct sample_place *place, struct error *error)
{
    struct sample_mark reached;
    if (!walk_to(db, step, limit, &reached, error))
        return false;
    *place = reached.place;
    return true;
}

bool sample_mark_add_next(struct db *db, int64_t step, uint64_t *position, struct error *error)
{
    struct sample_mark mark;
    if (!sample_mark_find(db, step, SAMPLE_PLACE_END, &mark, error))
        return false;
    *position = mark.place.position + FOLD_SAMPLES;
    if (!walk_to(db, step, sample_place_by_position(*position), &mark, error))
        return false;
    if (mark.place.position != *position)
        return error_set(error, ERROR_INVALID, "its samples have impossible times or volumes");
    return sql_run(db, "INSERT INTO sample_marks VALUES (?, ?, ?, ?, ?, ?)",
                   SQL_ARGS(SQL_INT(step), SQL_INT(*position), SQL_INT(mark.place.elapsed_ns),
                            SQL_INT(mark.place.written_bytes), SQL_INT(mark.chunk),
                            SQL_INT(mark.chunk_position)),
                   error);
}
