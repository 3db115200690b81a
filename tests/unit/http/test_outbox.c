/* What replies may hold while their clients do not read. */
#include "tests/unit/unit.h"

#include "daemon/http/outbox.h"
#include "proto/units.h"

enum { WAITING_REPLIES = 32 };

struct waiting {
    struct call call;
    struct outbox_share share;
};

static bool never_next(void *state, struct lab_context *lab, struct buffer *out, bool *ended,
                       struct error *error)
{
    return false;
}

static bool admit_stream(struct outbox *outbox, struct outbox_share *share, struct error *error)
{
    struct call call = {.reply = {.file = -1, .source.next = never_next}};
    return outbox_admit(outbox, &call, NULL, share, error);
}

static bool admit_body(struct outbox *outbox, struct waiting *waiting, size_t bytes,
                       const char *folder, struct error *error)
{
    AUTO_FREE char *zeros = memory_new(bytes, 1);
    struct buffer body = {0};
    buffer_add(&body, zeros, bytes);
    call_init(&waiting->call, NULL);
    reply_bytes(&waiting->call, "text/plain", &body);
    return outbox_admit(outbox, &waiting->call, folder, &waiting->share, error);
}

static void streams_have_a_limit_until_one_ends(void **state)
{
    struct error error;
    struct outbox outbox = {0};
    struct outbox_share shares[WAITING_REPLIES + 1];
    for (size_t i = 0; i < WAITING_REPLIES; i++)
        assert_ok(admit_stream(&outbox, &shares[i], &error), error);
    assert_false(admit_stream(&outbox, &shares[WAITING_REPLIES], &error));
    assert_int_equal(error.kind, ERROR_UNAVAILABLE);
    outbox_release(&shares[0]);
    assert_ok(admit_stream(&outbox, &shares[0], &error), error);
}

static void bodies_wait_in_memory_then_in_files_and_small_ones_always(void **state)
{
    struct error error;
    struct outbox outbox = {0};
    struct waiting replies[WAITING_REPLIES + 3] = {0};
    struct waiting *next = replies;
    char *folder = unit_make_folder();
    assert_ok(admit_body(&outbox, next, 16 * MIB, folder, &error), error);
    assert_int_equal(next++->call.reply.file, -1);
    for (size_t i = 0; i < WAITING_REPLIES; i++, next++) {
        assert_ok(admit_body(&outbox, next, 32 * KIB, folder, &error), error);
        assert_int_equal(lseek(next->call.reply.file, 0, SEEK_END), 32 * KIB);
        assert_int_equal(next->call.reply.body.size, 0);
    }
    assert_false(admit_body(&outbox, next++, 32 * KIB, folder, &error));
    assert_ok(admit_body(&outbox, next, KIB, folder, &error), error);
    for (size_t i = 0; i < COUNT_OF(replies); i++) {
        outbox_release(&replies[i].share);
        call_free(&replies[i].call);
    }
    assert_int_equal(outbox.memory_bytes + outbox.files, 0);
    unit_remove_folder(folder);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(streams_have_a_limit_until_one_ends),
        cmocka_unit_test(bodies_wait_in_memory_then_in_files_and_small_ones_always),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
