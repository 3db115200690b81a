#include <math.h>

#include "db/jobs.h"
#include "db/sample_levels.h"
#include "db/sql.h"
#include "proto/clock.h"
#include "proto/text.h"
#include "tests/unit/unit.h"

enum { SAMPLES = 70001, STALL = 41234, BLOCK_BYTES = 4096 };

#define INTERVAL_NS (100 * NS_PER_MS)

struct store {
    char *folder;
    struct db *db;
    int64_t job, step;
};

static uint64_t ios_at(uint64_t position)
{
    return position == STALL ? 0 : 1000 + position % 7;
}

static int64_t ask(struct db *db, const char *sql)
{
    struct error error;
    int64_t value = 0;
    assert_ok(sql_integer(db, sql, NULL, &value, &error), error);
    return value;
}

/* In batches of all sizes, the last of which stays in the journal. */
static void add_samples(const struct store *store)
{
    struct error error;
    struct job_cursor cursor = {.job = store->job, .step = store->step};
    for (uint64_t position = 0, batch = 1; position < SAMPLES; batch = batch * 7 % 5003) {
        AUTO_SERIES struct series samples = {0};
        for (; position < SAMPLES && samples.count < batch; position++) {
            *ARRAY_APPEND(samples.items, samples.count) =
                (struct sample){.end_ns = (position + 1) * INTERVAL_NS,
                                .interval_ns = INTERVAL_NS,
                                .write_ios = ios_at(position),
                                .write_bytes = ios_at(position) * BLOCK_BYTES,
                                .latency_max_ns = position == STALL + 1 ? NS_PER_S : 1000};
            if (position == SAMPLES - 3)
                batch = samples.count;
        }
        assert_ok(db_append_samples(store->db, &cursor, &samples, &error), error);
    }
    assert_ok(db_save_cursor(store->db, &cursor, &error), error);
}

static int open_store(void **state)
{
    static struct store store;
    struct error error;
    store.folder = unit_make_folder();
    AUTO_FREE char *path = text_format("%s/ssdlab.db", store.folder);
    store.db = db_open_writer(path, &error);
    assert_ok(store.db, error);
    assert_ok(db_begin(store.db, &error), error);
    ask(store.db, "PRAGMA defer_foreign_keys = ON");
    store.job = db_add_job(store.db, (struct job_place){.trial = 1}, 1, 1, &error);
    store.step = db_add_step(store.db, store.job, 0, &(struct step){.kind = STEP_IDLE}, &error);
    assert_ok(store.step, error);
    add_samples(&store);
    *state = &store;
    return 0;
}

static int close_store(void **state)
{
    struct store *store = *state;
    db_close(store->db);
    unit_remove_folder(store->folder);
    return 0;
}

static void work_off(struct db *db, bool (*work)(struct db *, bool *, struct error *))
{
    struct error error;
    for (bool worked = true; worked;)
        assert_ok(work(db, &worked, &error), error);
}

static void check_range(const struct store *store, uint64_t first, uint64_t end, uint64_t most)
{
    struct error error;
    AUTO_SERIES struct series merged = {0};
    assert_ok(db_load_at_most(store->db, store->step, first, end, most, &merged, &error), error);
    assert_in_range(merged.count, most / 3 + 1, most);
    uint64_t position = first;
    for (size_t i = 0; i < merged.count; i++) {
        const struct sample *sample = &merged.items[i];
        uint64_t ios = 0, fewest = UINT64_MAX, highest = 0;
        bool has_longest = false;
        assert_int_equal(sample->end_ns - sample->interval_ns, position * INTERVAL_NS);
        for (; position < sample->end_ns / INTERVAL_NS; position++) {
            ios += ios_at(position);
            fewest = ios_at(position) < fewest ? ios_at(position) : fewest;
            highest = ios_at(position) > highest ? ios_at(position) : highest;
            has_longest |= position == STALL + 1;
        }
        assert_int_equal(sample->write_ios, ios);
        assert_int_equal(sample->latency_max_ns, has_longest ? NS_PER_S : 1000);
        assert_near(merged.extremes[i].iops.lowest, fewest * 10, 0);
        assert_near(merged.extremes[i].iops.highest, highest * 10, 0);
        assert_true(isnan(merged.extremes[i].temperature_c.highest));
    }
    assert_int_equal(position, end);
}

static void check_places(const struct store *store)
{
    struct error error;
    struct sample_place place;
    uint64_t count = 0, bytes = 0;
    assert_ok(db_count_samples(store->db, store->step, &count, &error), error);
    assert_int_equal(count, SAMPLES);
    for (uint64_t position = 0; position < 50000; position++)
        bytes += ios_at(position) * BLOCK_BYTES;
    const struct sample_place limits[] = {sample_place_by_position(50000),
                                          {INT64_MAX, 50000 * INTERVAL_NS + 1, INT64_MAX},
                                          {INT64_MAX, INT64_MAX, bytes + 1}};
    for (size_t i = 0; i < COUNT_OF(limits); i++) {
        assert_ok(db_find_place(store->db, store->step, limits[i], &place, &error), error);
        assert_int_equal(place.position, 50000);
        assert_int_equal(place.elapsed_ns, 50000 * INTERVAL_NS);
        assert_int_equal(place.written_bytes, bytes);
    }
}

static void gives_the_same_sums_and_extremes_before_and_after_folding(void **state)
{
    const struct store *store = *state;
    for (int folded = 0; folded < 2; folded++) {
        check_places(store);
        check_range(store, 0, SAMPLES, 2);
        check_range(store, 0, SAMPLES, 200);
        check_range(store, 4097, SAMPLES - 1, 1000);
        check_range(store, STALL - 100, STALL + 101, 30);
        work_off(store->db, db_fold_samples);
    }
    assert_int_equal(ask(store->db, "SELECT count(*) FROM sample_levels"), SAMPLES / 4096 + 1);
}

static void reads_a_folded_range_without_its_samples(void **state)
{
    const struct store *store = *state;
    ask(store->db, "UPDATE sample_chunks SET packed = x'ff' WHERE id < 5");
    check_range(store, 0, SAMPLES, 200);
}

static void sweeps_a_deleted_step_and_lends_no_other_its_samples(void **state)
{
    const struct store *store = *state;
    struct error error;
    ask(store->db, "DELETE FROM steps");
    int64_t next = db_add_step(store->db, store->job, 0, &(struct step){.kind = STEP_IDLE}, &error);
    assert_true(next > store->step);
    assert_true(ask(store->db, "SELECT count(*) FROM sample_chunks") > 0);
    work_off(store->db, db_sweep_samples);
    assert_int_equal(ask(store->db, "SELECT (SELECT count(*) FROM sample_chunks)"
                                    " + (SELECT count(*) FROM sample_levels)"
                                    " + (SELECT count(*) FROM sample_marks)"),
                     0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gives_the_same_sums_and_extremes_before_and_after_folding),
        cmocka_unit_test(reads_a_folded_range_without_its_samples),
        cmocka_unit_test(sweeps_a_deleted_step_and_lends_no_other_its_samples),
    };
    return cmocka_run_group_tests(tests, open_store, close_store);
}
