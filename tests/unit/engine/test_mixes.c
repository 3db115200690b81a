#include "agent/engine/cadence.h"
#include "agent/engine/pattern.h"
#include "proto/clock.h"
#include "proto/features.h"
#include "proto/units.h"
#include "tests/unit/unit.h"

enum { REQUESTS = 200000 };

static struct step load_of(uint64_t length_bytes)
{
    return (struct step){.offset_bytes = GIB,
                         .length_bytes = length_bytes,
                         .duration_ns = NS_PER_S,
                         .load = {.block_bytes = 4 * KIB, .depth = 1, .threads = 1}};
}

static struct request next_within(struct pattern *pattern, const struct step *step)
{
    struct request request;
    assert_true(pattern_next(pattern, &request));
    assert_in_range(request.offset_bytes, step->offset_bytes,
                    step->offset_bytes + step->length_bytes - request.length_bytes);
    request.offset_bytes -= step->offset_bytes;
    return request;
}

static void the_enterprise_load_has_its_sizes_zones_and_mix(void **state)
{
    struct step step = load_of(1000 * MIB);
    load_make_jesd219(&step.load, 512);
    struct pattern pattern = pattern_for_thread(&step, 0);
    unsigned reads = 0, sectors = 0, pages = 0, hottest = 0, hot = 0;
    for (int i = 0; i < REQUESTS; i++) {
        struct request request = next_within(&pattern, &step);
        assert_int_equal(request.offset_bytes % (4 * KIB), 0);
        reads += !request.is_write;
        sectors += request.length_bytes == 512;
        pages += request.length_bytes == 4 * KIB;
        hottest += request.offset_bytes < 50 * MIB;
        hot += request.offset_bytes >= 50 * MIB && request.offset_bytes < 200 * MIB;
    }
    assert_near(reads, 0.40 * REQUESTS, 0.01);
    assert_near(sectors, 0.04 * REQUESTS, 0.04);
    assert_near(pages, 0.67 * REQUESTS, 0.01);
    assert_near(hottest, 0.50 * REQUESTS, 0.01);
    assert_near(hot, 0.30 * REQUESTS, 0.01);
}

static void a_stream_survives_the_wire_and_needs_a_new_agent(void **state)
{
    struct step sent = load_of(GIB), received;
    struct error error;
    assert_int_equal(step_needs(&sent), 0);
    load_make_jesd219(&sent.load, 512);
    sent.load.rate_ios_per_s = 100;
    sent.load.flush_every = 4;
    json_auto_t *json = step_to_json(&sent);
    assert_ok(step_from_json(json, &received, &error), error);
    assert_memory_equal(&received.load.zones, &sent.load.zones, sizeof sent.load.zones);
    assert_near(load_mean_bytes(&received.load), 7818.24, 1e-6);
    assert_int_equal(received.load.rate_ios_per_s, 100);
    assert_int_equal(received.load.flush_every, 4);
    assert_int_equal(step_needs(&received), features_of(FEATURE_STREAMS));

    received.load.with_next = true;
    assert_false(steps_check_streams(&received, 1, &error));
}

static void mixed_sizes_in_sequence_touch_and_keep_to_their_slice(void **state)
{
    struct step step = load_of(MIB);
    step.load.block_bytes = 64 * KIB;
    step.load.threads = 2;
    step.load.write_sizes = (struct mix){2, {{512, 500000}, {64 * KIB, 500000}}};
    struct pattern pattern = pattern_for_thread(&step, 1);
    uint64_t end_bytes = MIB / 2;
    for (int i = 0; i < 1000; i++) {
        struct request request = next_within(&pattern, &step);
        bool fits = end_bytes + request.length_bytes <= MIB;
        assert_int_equal(request.offset_bytes, fits ? end_bytes : MIB / 2);
        end_bytes = request.offset_bytes + request.length_bytes;
    }
}

static void a_share_of_random_requests_follows_on(void **state)
{
    struct step step = load_of(GIB);
    step.load.pattern = PATTERN_RANDOM;
    step.load.sequential_percent = 30;
    struct pattern pattern = pattern_for_thread(&step, 0);
    uint64_t end_bytes = 0, following = 0;
    for (int i = 0; i < REQUESTS; i++) {
        struct request request = next_within(&pattern, &step);
        following += request.offset_bytes == end_bytes;
        end_bytes = request.offset_bytes + request.length_bytes;
    }
    assert_near(following, 0.3 * REQUESTS, 0.01);
}

static void threads_take_turns_at_a_rate(void **state)
{
    struct step_load load = {.block_bytes = MIB, .threads = 4, .rate_bytes_per_s = 100 * MIB};
    struct cadence cadence = cadence_for_thread(&load, 1);
    assert_near(cadence_due_ns(&cadence), 10 * NS_PER_MS, 1e-6);
    for (int i = 0; i < 25; i++)
        cadence_count(&cadence, MIB);
    assert_near(cadence_due_ns(&cadence), 1010 * NS_PER_MS, 1e-6);
}

static void requests_that_were_never_made_count_their_wait(void **state)
{
    AUTO_FREE struct histogram *response = memory_new(1, sizeof *response);
    cadence_add_unserved(response, 50000, 2 * NS_PER_S);
    assert_int_equal(response->count, 100000);
    assert_near(histogram_mean_ns(response), NS_PER_S, 0.001);
    assert_near(response->max_ns, 2 * NS_PER_S, 0.001);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_enterprise_load_has_its_sizes_zones_and_mix),
        cmocka_unit_test(a_stream_survives_the_wire_and_needs_a_new_agent),
        cmocka_unit_test(mixed_sizes_in_sequence_touch_and_keep_to_their_slice),
        cmocka_unit_test(a_share_of_random_requests_follows_on),
        cmocka_unit_test(threads_take_turns_at_a_rate),
        cmocka_unit_test(requests_that_were_never_made_count_their_wait),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
