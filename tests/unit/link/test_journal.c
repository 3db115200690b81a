#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include "agent/link/journal.h"
#include "agent/steps/job.h"
#include "proto/text.h"
#include "proto/units.h"
#include "tests/unit/unit.h"

enum { JOB = 42 };

struct fixture {
    char *state, *path;
    struct spool spool;
    struct journal *journal;
    struct error error;
};

static int set_up(void **state)
{
    struct fixture *fixture = *state = memory_new(1, sizeof *fixture);
    fixture->state = unit_make_folder();
    fixture->path = text_format("%s/spool/%d.jsonl", fixture->state, JOB);
    json_auto_t *left = spool_open(&fixture->spool, fixture->state, GIB, &fixture->error);
    fixture->journal = journal_create(&fixture->spool, JOB);
    return left == NULL;
}

static int tear_down(void **state)
{
    struct fixture *fixture = *state;
    journal_close(fixture->journal);
    assert_int_equal(fixture->spool.waiting_bytes, 0);
    spool_close(&fixture->spool);
    unit_remove_folder(fixture->state);
    free(fixture->path);
    free(fixture);
    return 0;
}

static bool add(struct fixture *fixture, const char *type, size_t padding_bytes)
{
    AUTO_FREE char *padding = text_format("%*s\n", (int)padding_bytes, "");
    json_auto_t *record = json_pack("{s:s, s:s}", "type", type, "padding", padding);
    return journal_add(fixture->journal, record, &fixture->error);
}

static json_t *read_records(struct fixture *fixture, size_t budget_bytes)
{
    AUTO_BUFFER struct buffer text = {0};
    buffer_add_char(&text, '[');
    journal_read(fixture->journal, budget_bytes, &text);
    buffer_add_text(&text, "null]");
    json_t *records = json_parse(text.data, text.size, &fixture->error);
    assert_ok(records, fixture->error);
    json_array_remove(records, json_array_size(records) - 1);
    return records;
}

/* "1:job-start 2:samples " */
static void assert_waiting(struct fixture *fixture, const char *wanted)
{
    json_auto_t *records = read_records(fixture, MIB);
    AUTO_BUFFER struct buffer got = {0};
    for (size_t i = 0; i < json_array_size(records); i++) {
        const json_t *record = json_array_get(records, i);
        const char *outcome = json_get_text(record, "outcome");
        assert_int_equal(json_get_count(record, "job"), JOB);
        buffer_format(&got, "%d:%s ", (int)json_get_count(record, "seq"),
                      outcome != NULL ? outcome : json_get_text_or_empty(record, "type"));
    }
    assert_string_equal(buffer_text(&got), wanted);
}

static void restart(struct fixture *fixture, off_t lost_bytes)
{
    struct stat file;
    journal_close(fixture->journal);
    assert_int_equal(stat(fixture->path, &file), 0);
    assert_int_equal(truncate(fixture->path, file.st_size - lost_bytes), 0);
    spool_close(&fixture->spool);
    json_auto_t *left = spool_open(&fixture->spool, fixture->state, GIB, &fixture->error);
    assert_int_equal(json_array_size(left), 1);
    assert_int_equal(json_integer_value(json_array_get(left, 0)), JOB);
    fixture->journal = journal_recover(&fixture->spool, JOB);
}

static void records_are_sent_from_where_the_daemon_says_it_is(void **state)
{
    struct fixture *fixture = *state;
    assert_true(add(fixture, "job-start", 0) && add(fixture, "samples", 0));
    assert_waiting(fixture, "1:job-start 2:samples ");
    assert_true(journal_acknowledge(fixture->journal, 2));
    assert_false(journal_acknowledge(fixture->journal, 2));
    assert_waiting(fixture, "");
    assert_false(journal_is_settled(fixture->journal));

    assert_true(add(fixture, "job-end", 0));
    journal_acknowledge(fixture->journal, 1);
    assert_waiting(fixture, "2:samples 3:job-end ");
    assert_false(journal_is_settled(fixture->journal));
    journal_acknowledge(fixture->journal, 3);
    assert_true(journal_is_settled(fixture->journal));
    journal_drop(fixture->journal);
    assert_int_equal(access(fixture->path, F_OK), -1);
}

static void a_backlog_comes_in_batches_with_each_record_once(void **state)
{
    struct fixture *fixture = *state;
    enum { RECORDS = 300 };
    for (size_t i = 0; i < RECORDS; i++)
        assert_true(add(fixture, "samples", i == 100 ? 200 * KIB : i * 37 % 3000));
    size_t batches = 0;
    for (uint64_t seq = 0; seq < RECORDS; batches++) {
        json_auto_t *records = read_records(fixture, 64 * KIB);
        assert_true(json_array_size(records) > 0);
        for (size_t i = 0; i < json_array_size(records); i++)
            assert_int_equal(json_get_count(json_array_get(records, i), "seq"), ++seq);
        journal_acknowledge(fixture->journal, seq);
    }
    assert_true(batches > 5);
    assert_int_equal(fixture->spool.waiting_bytes, 0);
}

static void a_crash_interrupts_the_job_and_a_torn_record_is_cut_off(void **state)
{
    struct fixture *fixture = *state;
    assert_true(add(fixture, "job-start", 0) && add(fixture, "samples", 0));
    restart(fixture, 5);
    assert_waiting(fixture, "1:job-start 2:interrupted ");
    restart(fixture, 0);
    assert_waiting(fixture, "1:job-start 2:interrupted ");
}

static void a_job_that_ended_before_the_crash_keeps_its_outcome(void **state)
{
    struct fixture *fixture = *state;
    json_auto_t *end = job_end_record(JOB_DONE, NULL);
    assert_true(journal_add(fixture->journal, end, &fixture->error));
    restart(fixture, 0);
    assert_waiting(fixture, "1:done ");
}

static void a_job_ends_also_if_the_daemon_has_records_that_a_power_cut_took(void **state)
{
    struct fixture *fixture = *state;
    restart(fixture, 0);
    assert_waiting(fixture, "1:interrupted ");
    journal_acknowledge(fixture->journal, 7);
    assert_waiting(fixture, "8:interrupted ");
    journal_acknowledge(fixture->journal, 8);
    assert_true(journal_is_settled(fixture->journal));
}

static void at_the_limit_the_job_is_told_to_stop_and_nothing_is_lost(void **state)
{
    struct fixture *fixture = *state;
    fixture->spool.limit_bytes = 4 * KIB;
    assert_true(add(fixture, "samples", 3 * KIB));
    assert_false(add(fixture, "samples", 3 * KIB));
    assert_contains(fixture->error.message, "limit of 4 KiB");
    assert_waiting(fixture, "1:samples 2:samples ");
    journal_acknowledge(fixture->journal, 2);
    assert_true(add(fixture, "samples", 3 * KIB));
}

static void what_the_disk_does_not_take_is_kept_in_memory(void **state)
{
    struct fixture *fixture = *state;
    struct rlimit before;
    getrlimit(RLIMIT_FSIZE, &before);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){4 * KIB, before.rlim_max});
    bool first = add(fixture, "job-start", 3 * KIB), second = add(fixture, "samples", 3 * KIB);
    setrlimit(RLIMIT_FSIZE, &before);
    assert_true(first && second);
    assert_waiting(fixture, "1:job-start 2:samples ");
    assert_false(add(fixture, "samples", 4 * MIB));
    assert_contains(fixture->error.message, "spool: cannot write");

    journal_acknowledge(fixture->journal, 3);
    assert_true(add(fixture, "job-end", 0));
    restart(fixture, 0);
    assert_waiting(fixture, "4:job-end ");
}

static void a_long_job_keeps_only_what_is_not_acknowledged(void **state)
{
    struct fixture *fixture = *state;
    struct stat file;
    for (uint64_t seq = 1; seq <= 20; seq++) {
        assert_true(add(fixture, "samples", 300 * KIB));
        journal_acknowledge(fixture->journal, seq);
    }
    assert_int_equal(stat(fixture->path, &file), 0);
    assert_int_equal(file.st_size, 0);
    assert_true(journal_has_lost(fixture->journal, 19));
    assert_false(journal_has_lost(fixture->journal, 20));
    restart(fixture, 0);
    journal_acknowledge(fixture->journal, 20);
    assert_waiting(fixture, "21:interrupted ");
}

static void only_records_that_have_to_wait_are_synced(void **state)
{
    struct fixture *fixture = *state;
    assert_true(add(fixture, "samples", 0));
    assert_int_equal(journal_take_unsynced(fixture->journal), -1);
    journal_acknowledge(fixture->journal, 1);
    assert_true(add(fixture, "samples", 0));
    assert_int_equal(journal_take_unsynced(fixture->journal), -1);
    AUTO_CLOSE int descriptor = journal_take_unsynced(fixture->journal);
    assert_true(descriptor >= 0);
    assert_int_equal(journal_take_unsynced(fixture->journal), -1);
}

#define JOURNAL_TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        JOURNAL_TEST(records_are_sent_from_where_the_daemon_says_it_is),
        JOURNAL_TEST(a_backlog_comes_in_batches_with_each_record_once),
        JOURNAL_TEST(a_crash_interrupts_the_job_and_a_torn_record_is_cut_off),
        JOURNAL_TEST(a_job_that_ended_before_the_crash_keeps_its_outcome),
        JOURNAL_TEST(a_job_ends_also_if_the_daemon_has_records_that_a_power_cut_took),
        JOURNAL_TEST(at_the_limit_the_job_is_told_to_stop_and_nothing_is_lost),
        JOURNAL_TEST(what_the_disk_does_not_take_is_kept_in_memory),
        JOURNAL_TEST(a_long_job_keeps_only_what_is_not_acknowledged),
        JOURNAL_TEST(only_records_that_have_to_wait_are_synced),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
