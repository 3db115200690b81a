#include <endian.h>
#include <string.h>

#include "daemon/report/picture/picture.h"
#include "proto/text.h"
#include "tests/unit/report/fixture.h"

#define LONG_NAME "Very Long Industries Ultra Pro Max Gaming Edition PCIe 5.0 NVMe M.2 2280 2 TB"

/* A plot of two points for each run. */
static struct chart *make_chart(struct comparison *comparison, enum chart_type type)
{
    static const char *texts[] = {"100"};
    static const char *categories[] = {"Speed"};
    static double x[] = {0, 10};
    struct chart *chart = chart_new(make_report(comparison), type, "drawn", "Drawn");
    chart->x = (struct axis){"Time", "s"};
    chart->y = (struct axis){"Speed", "MiB/s"};
    chart->categories = categories;
    chart->category_count = type == CHART_BARS;
    for (size_t run = 0; run < comparison->run_count; run++) {
        struct plot *plot = chart_add_plot(chart, run, 2);
        plot->y[0] = plot->y[1] = 100;
        plot->count = type == CHART_BARS ? 1 : 2;
        plot->x = type == CHART_BARS ? NULL : x;
        plot->texts = texts;
    }
    return chart;
}

static const char *draw(const struct chart *chart, struct picture_options options)
{
    AUTO_BUFFER struct buffer svg = {0};
    picture_add_svg(chart, options, &svg);
    return arena_copy(chart->report->arena, svg.data);
}

static size_t count_in(const char *text, const char *piece)
{
    size_t count = 0;
    for (; (text = strstr(text, piece)) != NULL; text++)
        count++;
    return count;
}

static void wraps_long_names_and_cuts_nothing(void **state)
{
    AUTO_COMPARISON struct comparison *comparison = make_comparison(
        "[{\"label\":\"" LONG_NAME " <A>\"}, {\"label\":\"" LONG_NAME " <B>\"}]", 0);
    const char *svg = draw(make_chart(comparison, CHART_BARS), (struct picture_options){0});
    assert_null(strstr(svg, LONG_NAME));
    assert_int_equal(count_in(svg, "Very Long"), 2);
    assert_contains(svg, "&lt;A&gt;</text>");
    assert_contains(svg, "&lt;B&gt;</text>");
}

static void says_once_what_is_doubted_of_several_drives(void **state)
{
    AUTO_COMPARISON struct comparison *comparison = make_comparison("[{},{},{}]", 0);
    struct chart *chart = make_chart(comparison, CHART_BARS);
    plot_add_doubt(chart, chart->plots[0], "Flagged: the link is slow");
    plot_add_doubt(chart, chart->plots[2], "Flagged: the link is slow");
    chart_finish(chart, chart->report->sections[0]);
    assert_contains(draw(chart, (struct picture_options){0}),
                    ">Drive 1, Drive 3 · Flagged: the link is slow<");
}

static void draws_many_lines_apart_unless_one_is_highlighted(void **state)
{
    AUTO_COMPARISON struct comparison *comparison = make_comparison("[{},{},{},{},{}]", 0);
    struct chart *chart = make_chart(comparison, CHART_SERIES);
    const char *last_tick = "middle\">10<";
    assert_int_equal(count_in(draw(chart, (struct picture_options){0}), last_tick), 5);
    const char *highlighted = draw(chart, (struct picture_options){.highlight = 2});
    assert_int_equal(count_in(highlighted, last_tick), 1);
    assert_contains(highlighted, "#e69f00");
    assert_null(strstr(highlighted, "#0072b2"));
    chart->plot_count = 4;
    assert_int_equal(count_in(draw(chart, (struct picture_options){0}), last_tick), 1);
}

static unsigned read_big_endian(const char *at)
{
    uint32_t number;
    memcpy(&number, at, sizeof number);
    return be32toh(number);
}

static void gives_a_png_the_size_that_was_asked_for(void **state)
{
    struct error error;
    AUTO_COMPARISON struct comparison *comparison = make_comparison("[{},{},{},{},{}]", 0);
    struct chart *chart = make_chart(comparison, CHART_BARS);
    static const struct picture_options sizes[] = {{1600, 200}, {300, 900}};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        AUTO_BUFFER struct buffer png = {0};
        assert_ok(picture_add_png(chart, sizes[i], &png, &error), error);
        assert_memory_equal(png.data, "\x89PNG", 4);
        assert_int_equal(read_big_endian(png.data + 16), sizes[i].width_px);
        assert_int_equal(read_big_endian(png.data + 20), sizes[i].height_px);
    }
    AUTO_BUFFER struct buffer png = {0};
    assert_false(picture_add_png(chart, (struct picture_options){4000, 4000}, &png, &error));
    assert_contains(error.message, "too large for a PNG");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(wraps_long_names_and_cuts_nothing),
        cmocka_unit_test(says_once_what_is_doubted_of_several_drives),
        cmocka_unit_test(draws_many_lines_apart_unless_one_is_highlighted),
        cmocka_unit_test(gives_a_png_the_size_that_was_asked_for),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
