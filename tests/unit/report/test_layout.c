#include <math.h>
#include <string.h>

#include "proto/clock.h"
#include "proto/text.h"
#include "tests/unit/report/fixture.h"

#define ADD(run, ...) add_result(comparison, run, (struct literal_result){__VA_ARGS__})

enum { TWO_HOURS_S = 7200, STALL_AT_S = 4321, SPIKE_AT_S = 1234 };

/* 1,000 IOPS for two hours, but for one stalled second and one at 5,000. */
static bool load_two_hours(void *context, int64_t result, bool in_outline,
                           const struct step_record **steps, size_t *count, struct error *error)
{
    static struct sample samples[TWO_HOURS_S];
    static const struct step_record record = {.step = {.name = "saturate"},
                                              .samples = {samples, TWO_HOURS_S}};
    for (uint64_t i = 0; i < TWO_HOURS_S; i++) {
        uint64_t ios = i == STALL_AT_S ? 0 : i == SPIKE_AT_S ? 5000 : 1000;
        samples[i] = (struct sample){(i + 1) * NS_PER_S, NS_PER_S, .write_ios = ios,
                                     .write_bytes = ios * 4096};
    }
    *steps = &record;
    *count = 1;
    return true;
}

static const struct chart *draw(struct report *report, const char *id)
{
    struct error error;
    assert_ok(report_add_charts(report, &(struct sample_source){load_two_hours}, id, &error),
              error);
    const struct chart *chart = report_find_chart(report, id, &error);
    assert_ok(chart, error);
    return chart;
}

static const struct table *find_table(const struct report *report, const char *id)
{
    struct error error;
    const struct table *table = report_find_table(report, id, &error);
    assert_ok(table, error);
    return table;
}

static void assert_range(const struct plot *plot, double least, double most)
{
    double low = INFINITY, high = -INFINITY;
    for (size_t i = 0; i < plot->count; i++) {
        low = fmin(low, plot->y[i]);
        high = fmax(high, plot->y[i]);
        assert_true(i == 0 || plot->x[i] >= plot->x[i - 1]);
    }
    assert_near(low, least, 1e-9);
    assert_near(high, most, 1e-9);
}

static void thinning_keeps_a_one_second_stall(void **state)
{
    AUTO_COMPARISON struct comparison *comparison = make_comparison("[{}]", 0);
    ADD(0, .test = "wear", .kind = "degradation", .point = "{}",
        .findings = "{\"phases\":[{\"title\":\"Cache\",\"step\":\"saturate\",\"from_bytes\":0,\"to_"
                    "bytes\":2147483648},"
                    "{\"title\":\"Other\",\"step\":\"probe\",\"from_bytes\":0,\"to_bytes\":9}]}");
    struct report *report = make_report(comparison);
    report->options.points = 100;
    const struct chart *chart = draw(report, "wear-run-1");
    assert_in_range(chart->plots[0]->count, 25, 100);
    assert_range(chart->plots[0], 0, 5000);
    assert_range(chart->plots[1], 29000.0 / 30, 34000.0 / 30);
    assert_near(chart->plots[0]->x[chart->plots[0]->count - 1], 7203000.0 * 4096 / GIB, 1e-9);
    assert_int_equal(chart->band_count, 1);
    assert_near(chart->bands[0].to, 2, 0);
}

static void a_sweep_is_one_table_and_one_curve_in_rising_order(void **state)
{
    AUTO_COMPARISON struct comparison *comparison = make_comparison("[{}]", 0);
    for (int i = 0; i < 6; i++) {
        AUTO_FREE char *point = text_format(
            "{\"block_bytes\":131072,\"depth\":%d,\"pattern\":\"sequential\",\"read_percent\":%d}",
            4 >> i % 3, i < 3 ? 100 : 0);
        AUTO_FREE char *metrics = text_format("{\"bytes_per_s\":%d}", (i + 1) << 20);
        ADD(0, .point = point, .metrics = metrics);
    }
    struct report *report = make_report(comparison);
    const struct table *table = find_table(report, "read-write");
    assert_string_equal(table->section, "sequential");
    assert_string_equal(table->title, "Sequential write, 128 KiB");
    assert_string_equal(table->columns[0]->title, "QD 1");
    assert_near(table->columns[0]->cells[0].value, 6, 0);
    const struct chart *chart = draw(report, "read-read");
    assert_string_equal(chart->categories[2], "QD 4");
    assert_near(chart->plots[0]->y[2], 1, 0);
}

static void bars_put_the_best_first_and_the_incomparable_last(void **state)
{
    AUTO_COMPARISON struct comparison *comparison =
        make_comparison("[{\"target\":\"imported\"},{},{}]", 2);
    ADD(0, .metrics = "{\"iops\":9000}");
    ADD(1, .metrics = "{\"iops\":1000}");
    ADD(2, .metrics = "{\"iops\":1500}");
    const struct chart *chart = draw(make_report(comparison), "read-iops");
    assert_string_equal(chart->plots[0]->texts[0], "1,500 (+50%)");
    assert_true(chart->plots[1]->reference);
    assert_string_equal(chart->plots[2]->note, "imported, not comparable");
}

static void temperatures_are_ranked_without_percentages(void **state)
{
    AUTO_COMPARISON struct comparison *comparison = make_comparison("[{},{}]", 1);
    ADD(0, .test = "heat", .kind = "thermal", .point = "{}", .metrics = "{\"idle_c\":80}");
    ADD(1, .test = "heat", .kind = "thermal", .point = "{}", .metrics = "{\"idle_c\":40}");
    const struct table_cell *cooler =
        &find_table(make_report(comparison), "heat")->columns[1]->cells[1];
    assert_int_equal(cooler->rank, 1);
    assert_true(isnan(cooler->percent_of_best) && isnan(cooler->percent_of_reference));
}

static void a_sawtooth_is_drawn_behind_calm_lines(void **state)
{
    AUTO_COMPARISON struct comparison *comparison = make_comparison("[{},{},{}]", 0);
    struct chart *chart = chart_new(make_report(comparison), CHART_SERIES, "speed", "Speed");
    static const double lines[][4] = {{5, 5, 5, 5}, {9, 3, NAN, 3}, {2, 6, 2, 6}};
    for (size_t run = 0; run < COUNT_OF(lines); run++)
        memcpy(chart_add_plot(chart, run, 4)->y, lines[run], sizeof lines[run]);
    chart_put_rough_plots_behind(chart);
    for (size_t place = 0; place < COUNT_OF(lines); place++)
        assert_ptr_equal(chart->plots[place]->run, &comparison->runs[2 - place]);
}

static void specs_give_price_per_gigabyte_and_the_share_of_a_claim(void **state)
{
    AUTO_COMPARISON struct comparison *comparison = make_comparison(
        "[{\"spec\":{\"price\":40,\"currency\":\"USD\",\"claimed_read_iops\":2000}},"
        " {\"spec\":{\"price\":3500,\"currency\":\"RUB\"}}]",
        0);
    ADD(0, .metrics = "{\"iops\":1500}");
    ADD(0, .test = "spoiled", .metrics = "{\"iops\":9000}", .excluded = true);
    struct report *report = make_report(comparison);
    AUTO_BUFFER struct buffer csv = {0};
    export_table_csv(find_table(report, "specs"), &csv);
    export_table_csv(find_table(report, "claims"), &csv);
    assert_contains(csv.data, "Price per GB (USD),Price (RUB)");
    assert_contains(csv.data, "Drive 1,40,0.08,,,\r\nDrive 2,,,3500,7,\r\n");
    assert_contains(csv.data, "Drive 1,2000,1500,75,");
}

static void text_stays_text(void **state)
{
    AUTO_COMPARISON struct comparison *comparison =
        make_comparison("[{\"label\":\" =1+1 <b>\\\"x\\\"</b>\\n\\u0001a|b [l](www.x) \\\\\"}]", 0);
    ADD(0, .title = "-</svg><script>", .metrics = "{\"iops\":1}", .note = "broken \xFF byte",
        .flags = "[{\"code\":\"hot\",\"message\":\"<i>hot</i>\"}]");
    struct report *report = make_report(comparison);
    draw(report, "read-iops");
    AUTO_BUFFER struct buffer csv = {0}, markdown = {0}, html = {0};
    export_csv(report, &csv);
    export_markdown(report, &markdown);
    export_html(report, &html, NULL);
    assert_contains(csv.data, ",\"'-</svg><script>\",iops,1,\"' =1+1 <b>\"\"x\"\"</b>\n");
    assert_contains(markdown.data, "&lt;b&gt;\"x\"&lt;/b&gt;  a\\|b \\[l\\](www\\.x) \\\\");
    assert_contains(html.data, "&lt;i&gt;hot&lt;/i&gt;");
    assert_true(strstr(html.data, "<script") == NULL && strstr(html.data, "<b>") == NULL);
    assert_true(strchr(html.data, '\1') == NULL && text_is_utf8(html.data, html.size));
    assert_string_equal(json_get_text(export_and_parse(comparison), "title"),
                        comparison->runs[0].label);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(thinning_keeps_a_one_second_stall),
        cmocka_unit_test(a_sweep_is_one_table_and_one_curve_in_rising_order),
        cmocka_unit_test(bars_put_the_best_first_and_the_incomparable_last),
        cmocka_unit_test(temperatures_are_ranked_without_percentages),
        cmocka_unit_test(a_sawtooth_is_drawn_behind_calm_lines),
        cmocka_unit_test(specs_give_price_per_gigabyte_and_the_share_of_a_claim),
        cmocka_unit_test(text_stays_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
