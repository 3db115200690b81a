#include "db/sample_levels.h"

#include <sys/param.h>

#include "db/sample_reader.h"
#include "db/sql.h"
#include "proto/log.h"
#include "proto/sample_merge.h"

enum {
    LEVEL_BITS = 4,
    TOP_LEVEL = 4,
    ROW_SAMPLES = FOLD_SAMPLES >> LEVEL_BITS, /* merged ones, on every level */
    SWEPT_ROWS = 32,
};

/* How many samples one of this level stands for. */
static uint64_t width_of(unsigned level)
{
    return UINT64_C(1) << (level * LEVEL_BITS);
}

static uint64_t round_down(uint64_t value, uint64_t unit)
{
    return value - value % unit;
}

struct gathering {
    struct db *db;
    int64_t step;
    uint64_t position, end;
    uint64_t folded; /* samples */
    struct merger merger;
};

/* The coarsest level that has a sample which begins here and does not reach past the end. */
static unsigned choose_level(const struct gathering *gathering, unsigned top)
{
    unsigned level = top;
    for (; level > 0; level--) {
        uint64_t width = width_of(level);
        uint64_t stored = round_down(gathering->folded, ROW_SAMPLES * width);
        if (gathering->position % width == 0 &&
            gathering->position + width <= MIN(gathering->end, stored))
            break;
    }
    return level;
}

static bool unpack_level_row(sqlite3_stmt *row, void *merged, struct error *error)
{
    const void *packed = sqlite3_column_blob(row, 0);
    return merged_samples_unpack(packed, sqlite3_column_bytes(row, 0), merged, error);
}

/* The part of a level that has the gathering's position, and where that part begins. */
static bool load_part(const struct gathering *gathering, unsigned level, struct series *part,
                      uint64_t *first, struct error *error)
{
    if (level == 0) {
        *first = gathering->position;
        uint64_t count = MIN(gathering->end - *first, FOLD_SAMPLES);
        return db_load_samples(gathering->db, gathering->step, *first, count, part, error);
    }
    *first = round_down(gathering->position, ROW_SAMPLES * width_of(level));
    return sql_each(
        gathering->db,
        "SELECT packed FROM sample_levels WHERE step = ? AND level = ? AND position = ?",
        SQL_ARGS(SQL_INT(gathering->step), SQL_INT(level), SQL_INT(*first)), unpack_level_row, part,
        error);
}

static bool gather(struct gathering *gathering, unsigned top, struct error *error)
{
    while (gathering->position < gathering->end) {
        unsigned level = choose_level(gathering, top);
        AUTO_SERIES struct series part = {0};
        uint64_t first = 0;
        if (!load_part(gathering, level, &part, &first, error))
            return false;
        size_t index = (gathering->position - first) / width_of(level);
        if (index >= part.count)
            return error_set(error, ERROR_INVALID, "stored samples are missing");
        for (; index < part.count && choose_level(gathering, top) == level; index++) {
            merger_add(&gathering->merger, &part, index, gathering->position);
            gathering->position += width_of(level);
        }
    }
    return true;
}

bool db_load_at_most(struct db *db, int64_t step, uint64_t first, uint64_t end, uint64_t most,
                     struct series *samples, struct error *error)
{
    if (end - first <= most)
        return db_load_samples(db, step, first, end - first, samples, error);
    struct sample_mark last;
    if (!sample_mark_find(db, step, SAMPLE_PLACE_END, &last, error))
        return false;
    /* One is kept spare, since the range may begin inside a merged sample. */
    uint64_t width = (end - first + most - 2) / (most - 1);
    unsigned level = 0;
    while (level < TOP_LEVEL && width_of(level + 1) <= width)
        level++;
    width = round_down(width + width_of(level) - 1, width_of(level));
    struct gathering gathering = {db, step, first, end, last.place.position, {samples, width}};
    return gather(&gathering, level, error);
}

/* The row of this level that ends here, from the levels below it. */
static bool add_level_row(struct db *db, int64_t step, unsigned level, uint64_t end,
                          struct error *error)
{
    AUTO_SERIES struct series merged = {0};
    AUTO_BUFFER struct buffer packed = {0};
    uint64_t first = end - ROW_SAMPLES * width_of(level);
    struct gathering gathering = {db, step, first, end, end, {&merged, width_of(level)}};
    if (!gather(&gathering, level - 1, error))
        return false;
    merged_samples_pack(&merged, &packed);
    return sql_run(db,
                   "INSERT INTO sample_levels (step, level, position, packed) VALUES (?, ?, ?, ?)",
                   SQL_ARGS(SQL_INT(step), SQL_INT(level), SQL_INT(first),
                            SQL_BYTES(packed.data, packed.size)),
                   error);
}

static bool fold_once(struct db *db, int64_t step, struct error *error)
{
    uint64_t end = 0;
    if (!sample_mark_add_next(db, step, &end, error))
        return false;
    for (unsigned level = 1; level <= TOP_LEVEL; level++)
        if (end % (ROW_SAMPLES * width_of(level)) == 0 &&
            !add_level_row(db, step, level, end, error))
            return false;
    return true;
}

bool db_fold_samples(struct db *db, bool *worked, struct error *error)
{
    int64_t step = 0;
    bool due = false;
    if (!sql_integer(db, "SELECT min(step) FROM unfolded_steps", NULL, &step, error))
        return false;
    *worked = step != 0;
    if (step == 0)
        return true;
    if (!sample_mark_is_due(db, step, &due, error))
        return false;
    if (due && fold_once(db, step, error))
        return true;
    if (due && error->kind != ERROR_INVALID)
        return false;
    /* Damage to one step must not keep the writer from all others. */
    if (due)
        log_error("step %lld cannot be folded: %s", (long long)step, error->message);
    return sql_run(db, "DELETE FROM unfolded_steps WHERE step = ?", SQL_ARGS(SQL_INT(step)), error);
}

bool db_sweep_samples(struct db *db, bool *worked, struct error *error)
{
    static const char *const portions[] = {
        "DELETE FROM sample_chunks WHERE id IN"
        " (SELECT id FROM sample_chunks WHERE step = ?1 LIMIT ?2)",
        "DELETE FROM sample_levels WHERE id IN"
        " (SELECT id FROM sample_levels WHERE step = ?1 LIMIT ?2)",
        "DELETE FROM sample_marks WHERE step = ?1 AND position IN"
        " (SELECT position FROM sample_marks WHERE step = ?1 LIMIT ?2)",
    };
    int64_t step = 0;
    if (!sql_integer(db, "SELECT min(step) FROM unswept_steps", NULL, &step, error))
        return false;
    *worked = step != 0;
    if (step == 0)
        return true;
    for (size_t i = 0; i < COUNT_OF(portions); i++) {
        if (!sql_run(db, portions[i], SQL_ARGS(SQL_INT(step), SQL_INT(SWEPT_ROWS)), error))
            return false;
        if (sql_changes(db) == SWEPT_ROWS)
            return true;
    }
    return sql_run(db, "DELETE FROM unswept_steps WHERE step = ?", SQL_ARGS(SQL_INT(step)), error);
}
