#include <string.h>

#include "proto/clock.h"
#include "proto/sample.h"
#include "proto/step.h"
#include "tests/unit/unit.h"

static void gives_any_latency_within_one_percent(void **state)
{
    for (uint64_t ns = 1; ns < 1000 * NS_PER_S; ns += ns / 37 + 1) {
        struct histogram histogram = {0};
        histogram_add(&histogram, ns, 2);
        histogram_add(&histogram, 2000 * NS_PER_S, 1);
        assert_near(histogram_percentile(&histogram, 50), ns, 0.008);
        assert_int_equal(histogram_percentile(&histogram, 100), 2000 * NS_PER_S);
    }
}

static void takes_percentiles_from_merged_histograms(void **state)
{
    struct histogram fast = {0};
    struct histogram slow = {0};
    histogram_add(&fast, 100000, 990);
    histogram_add(&slow, 5000000, 9);
    histogram_add(&slow, 61 * NS_PER_S + 7, 1);
    histogram_merge(&fast, &slow);
    assert_near(histogram_percentile(&fast, 99), 100000, 0.008);
    assert_near(histogram_percentile(&fast, 99.9), 5000000, 0.008);
    assert_int_equal(fast.max_ns, 61 * NS_PER_S + 7);
    assert_int_equal(fast.sum_ns, 99000000 + 45000000 + 61 * NS_PER_S + 7);
}

static void carries_a_report_through_its_wire_form(void **state)
{
    struct error error;
    AUTO_STEP_REPORT struct step_report sent = step_report_new();
    AUTO_STEP_REPORT struct step_report received = {0};
    sent.elapsed_ns = 40 * NS_PER_S;
    sent.latency = memory_new(1, sizeof *sent.latency);
    histogram_add(sent.latency, 0, 3);
    histogram_add(sent.latency, 123456, 1000000);
    histogram_add(sent.latency, UINT64_C(1) << 50, 1);
    step_report_add_event(&sent, "trim-start", 77);
    json_auto_t *json = step_report_to_json(&sent);
    assert_ok(step_report_from_json(json, &received, &error), error);
    assert_int_equal(received.elapsed_ns, sent.elapsed_ns);
    assert_memory_equal(received.latency, sent.latency, sizeof *sent.latency);
    assert_true(json_equal(received.events, sent.events));
}

static void refuses_a_step_that_it_does_not_know(void **state)
{
    struct error error;
    struct step step;
    json_auto_t *unknown = json_pack("{s:s}", "kind", "sanitize");
    json_auto_t *endless = json_pack("{s:s, s:i, s:i, s:i, s:i}", "kind", "load", "block_bytes",
                                     4096, "depth", 1, "threads", 1, "length_bytes", 4096);
    assert_false(step_from_json(unknown, &step, &error));
    assert_contains(error.message, "sanitize");
    assert_false(step_from_json(endless, &step, &error));
    assert_contains(error.message, "needs an end");
}

static void keeps_the_wire_form_of_protocol_1(void **state)
{
    static const char *const released[] = {
        "{'kind':'load','name':'measure','measured':true,'result':2,'length_bytes':8192,"
        "'pattern':'shuffled','read_percent':70,'block_bytes':4096,'depth':2,'threads':3,'seed':5,"
        "'duration_ns':9,'limit_bytes':8192,'disturbance':'delete','disturb_after_ns':4,"
        "'victim_offset_bytes':8192,'victim_length_bytes':4096,'victim_files':6,"
        "'filesystem':'ext4','file':'read'}",
        "{'kind':'idle','until_settled':true,'pattern':'sequential','disturbance':'none'}",
        "{'kind':'write-cache','write_cache':true,'pattern':'sequential','disturbance':'none'}",
        "{'kind':'extract','filesystem':'xfs','set':'work','set_bytes':7,'source_offset_bytes':512,"
        "'pattern':'sequential','disturbance':'none'}",
        "{'kind':'replay','length_bytes':4096,'block_bytes':512,'depth':4,'threads':1,"
        "'trace':'0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef',"
        "'trace_first_byte':1024,'keeps_timing':true,'pattern':'random','disturbance':'none'}",
    };
    for (size_t i = 0; i < COUNT_OF(released); i++) {
        AUTO_FREE char *text = memory_copy_text(released[i]);
        for (char *quote = text; (quote = strchr(quote, '\'')) != NULL;)
            *quote = '"';
        json_auto_t *sent = json_loads(text, 0, NULL);
        struct error error;
        struct step step;
        assert_ok(step_from_json(sent, &step, &error), error);
        json_auto_t *again = step_to_json(&step);
        assert_true(json_equal(sent, again));
    }
}

static void packs_samples_in_the_stored_form(void **state)
{
    static const struct sample samples[] = {
        {100, 100, 2, 0, 8, 0, 50, 30, 31, 2, {4150, -300}},
        {200, 100, 3, 1, 12, 4, 40, 30, 30, 1, {4151}},
        {207, 7},
    };
    static const unsigned char stored[] = {0xc8, 1, 0, 4, 0, 16, 0, 100, 60, 62, 2, 0xec, 0x40,
                                           0xd7, 4, 0, 0, 2, 2,  0, 0,   19, 0,  1, 1,    2,
                                           0xb9, 1, 0, 5, 1, 0,  0, 79,  59, 59, 0};
    struct error error;
    AUTO_BUFFER struct buffer packed = {0};
    AUTO_SERIES struct series series = {0};
    samples_pack(samples, COUNT_OF(samples), &packed);
    assert_int_equal(packed.size, sizeof stored);
    assert_memory_equal(packed.data, stored, sizeof stored);
    assert_ok(samples_unpack(stored, sizeof stored, &series, &error), error);
    assert_int_equal(series.count, 3);
    assert_int_equal(series.items[0].temperatures_centi_c[1], -300);
    assert_int_equal(series.items[1].write_bytes, 4);
    assert_int_equal(series.items[2].end_ns, 207);
    assert_false(samples_unpack(stored, sizeof stored - 1, &series, &error));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gives_any_latency_within_one_percent),
        cmocka_unit_test(takes_percentiles_from_merged_histograms),
        cmocka_unit_test(carries_a_report_through_its_wire_form),
        cmocka_unit_test(refuses_a_step_that_it_does_not_know),
        cmocka_unit_test(keeps_the_wire_form_of_protocol_1),
        cmocka_unit_test(packs_samples_in_the_stored_form),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
