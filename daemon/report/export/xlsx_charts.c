/* Native charts. Every title is a reference to a cell, because the library takes a title that
 * starts with "=" for a formula. */
#include <math.h>

#include "daemon/report/export/workbook.h"
#include "daemon/report/picture/ruler.h"

enum { LEAST_CHART_LINES = 20, SAMPLE_HEAD_ROWS = 3 };

static const char samples_name[] = "Chart samples";

static void style_axis(struct workbook *workbook, lxw_chart_axis *native, const struct chart *chart,
                       const struct axis *axis, lxw_col_t column)
{
    lxw_chart_font font = {.size = 9, .bold = LXW_EXPLICIT_FALSE, .color = 0x5B6472};
    chart_axis_set_num_font(native, &font);
    chart_axis_set_line(native, &(lxw_chart_line){.color = 0x9AA2AD});
    chart_axis_major_gridlines_set_line(native, &(lxw_chart_line){.color = 0xE3E6EA});
    chart_axis_major_gridlines_set_visible(native, axis != &chart->x);
    chart_axis_set_label_position(native, LXW_CHART_AXIS_LABEL_POSITION_LOW);
    if (axis->log)
        chart_axis_set_log_base(native, 10);
    if (axis->title[0] == '\0')
        return;
    workbook_put_text(workbook, workbook->figures, workbook->figures_row, column,
                      axis_caption(chart, axis), NULL);
    chart_axis_set_name_range(native, workbook->figures->name, workbook->figures_row, column);
    chart_axis_set_name_font(native, &font);
}

static const char *word_title(const struct chart *chart)
{
    if (chart->subtitle == NULL)
        return chart->title;
    return arena_format(chart->report->arena, "%s · %s", chart->title, chart->subtitle);
}

static void frame_chart(struct workbook *workbook, lxw_chart *native, const struct chart *chart)
{
    workbook_put_text(workbook, workbook->figures, workbook->figures_row, 0, word_title(chart),
                      NULL);
    chart_title_set_name_range(native, workbook->figures->name, workbook->figures_row, 0);
    chart_title_set_name_font(native, &(lxw_chart_font){.size = 11, .bold = LXW_TRUE});
    chart_legend_set_position(native, chart_needs_legend(chart) ? LXW_CHART_LEGEND_BOTTOM
                                                                : LXW_CHART_LEGEND_NONE);
    chart_legend_set_font(native, &(lxw_chart_font){.size = 9});
    chart_chartarea_set_line(native, &(lxw_chart_line){.color = 0xD0D5DB});
    /* The library's x_axis is the horizontal one, which in a bar chart has the values. */
    bool bars = chart->type == CHART_BARS;
    lxw_chart_axis *categories = bars ? native->y_axis : native->x_axis;
    lxw_chart_axis *values = bars ? native->x_axis : native->y_axis;
    style_axis(workbook, categories, chart, &chart->x, 1);
    style_axis(workbook, values, chart, &chart->y, 2);
    struct ruler ruler = ruler_for_values(chart, false);
    chart_axis_set_min(values, ruler.low);
    chart_axis_set_num_format(values, ruler.low >= 0 && ruler.high > 1000 ? "#,##0" : "General");
    if (bars) {
        /* Each bar has its value beside it. */
        chart_axis_set_reverse(categories);
        chart_axis_set_label_position(values, LXW_CHART_AXIS_LABEL_POSITION_NONE);
        chart_axis_set_major_tick_mark(values, LXW_CHART_AXIS_TICK_MARK_NONE);
        chart_axis_set_line(values, &(lxw_chart_line){.none = LXW_TRUE});
        chart_axis_major_gridlines_set_visible(values, false);
    }
    workbook->figures_row++;
}

static void label_bars(lxw_chart_series *series, const struct chart *chart)
{
    chart_series_set_labels(series);
    chart_series_set_labels_font(series, &(lxw_chart_font){.size = 9});
    chart_series_set_labels_num_format(series, ruler_for_values(chart, false).high > 200 ? "#,##0"
                                                                                         : "0.0#");
}

static void style_line(lxw_chart_series *series, const struct chart *chart, const struct plot *plot)
{
    lxw_color_t colour = plot_rgb(plot->colour);
    /* Halfway to white, so that a mean stands out against its dots. */
    if (plot->style == PLOT_DOTS)
        colour = (colour >> 1 & 0x7F7F7F) + 0x808080;
    chart_series_set_line(
        series,
        &(lxw_chart_line){
            .color = colour,
            .width = chart->type == CHART_CURVES || plot->colour == COLOUR_NEUTRAL ? 1.75F : 1,
            .none = plot->style == PLOT_DOTS,
            .dash_type =
                plot->style == PLOT_DASHED ? LXW_CHART_LINE_DASH_DASH : LXW_CHART_LINE_DASH_SOLID});
    if (chart->type == CHART_SERIES && plot->style != PLOT_DOTS) {
        chart_series_set_marker_type(series, LXW_CHART_MARKER_NONE);
        return;
    }
    chart_series_set_marker_type(series, LXW_CHART_MARKER_CIRCLE);
    chart_series_set_marker_size(series, chart->type == CHART_CURVES ? 5 : 2);

    chart_series_set_marker_fill(series, &(lxw_chart_fill){.color = colour});
    chart_series_set_marker_line(series, &(lxw_chart_line){.none = LXW_TRUE});
}

/* One category: a single series with a bar for each drive, in that drive's colour. */
static void add_ranking(struct workbook *workbook, lxw_chart *native, const struct chart *chart,
                        lxw_row_t head)
{
    const char *sheet = workbook->figures->name;
    lxw_row_t last = head + (lxw_row_t)chart->plot_count;
    lxw_chart_series *series = chart_add_series(native, NULL, NULL);
    chart_series_set_name_range(series, sheet, head, 1);
    chart_series_set_categories(series, sheet, head + 1, 0, last, 0);
    chart_series_set_values(series, sheet, head + 1, 1, last, 1);
    lxw_chart_fill fills[COMPARISON_MAX_RUNS] = {0};
    lxw_chart_point points[COMPARISON_MAX_RUNS] = {0}, *list[COMPARISON_MAX_RUNS + 1] = {0};
    for (size_t i = 0; i < chart->plot_count; i++) {
        fills[i].color = plot_rgb(chart->plots[i]->colour);
        fills[i].transparency = chart->plots[i]->comparable ? 0 : 65;
        points[i].fill = &fills[i];
        list[i] = &points[i];
    }
    workbook_check(workbook, chart_series_set_points(series, list));
    label_bars(series, chart);
    chart_legend_set_position(native, LXW_CHART_LEGEND_NONE);
}

static void add_figures(struct workbook *workbook, lxw_chart *native, const struct chart *chart)
{
    lxw_worksheet *sheet = workbook->figures;
    lxw_row_t head = workbook->figures_row++;
    lxw_col_t last = (lxw_col_t)chart->category_count;
    bool ranking = chart->type == CHART_BARS && last == 1;
    for (lxw_col_t column = 1; column <= last; column++)
        workbook_put_text(workbook, sheet, head, column, chart->categories[column - 1], NULL);
    for (size_t i = 0; i < chart->plot_count; i++) {
        const struct plot *plot = chart->plots[i];
        lxw_row_t row = workbook->figures_row++;
        workbook_put_text(workbook, sheet, row, 0, plot_caption(chart, plot), NULL);
        for (lxw_col_t column = 1; column <= last; column++)
            workbook_put_number(workbook, sheet, row, column, plot->y[column - 1], NULL);
        if (ranking)
            continue;
        lxw_chart_series *series = chart_add_series(native, NULL, NULL);
        chart_series_set_name_range(series, sheet->name, row, 0);
        chart_series_set_categories(series, sheet->name, head, 1, head, last);
        chart_series_set_values(series, sheet->name, row, 1, row, last);
        if (chart->type == CHART_BARS) {
            chart_series_set_fill(series, &(lxw_chart_fill){.color = plot_rgb(plot->colour)});
            label_bars(series, chart);
        } else {
            style_line(series, chart, plot);
        }
    }
    workbook->figures_row++;
    if (ranking)
        add_ranking(workbook, native, chart, head);
}

static void add_samples(struct workbook *workbook, lxw_chart *native, const struct chart *chart)
{
    for (size_t i = 0; i < chart->plot_count; i++) {
        const struct plot *plot = chart->plots[i];
        if (2 * workbook->sample_column_count == LXW_COL_MAX) {
            workbook_check(workbook, LXW_ERROR_WORKSHEET_INDEX_OUT_OF_RANGE);
            return;
        }
        lxw_col_t x = (lxw_col_t)(2 * workbook->sample_column_count), y = x + 1;
        lxw_row_t last = SAMPLE_HEAD_ROWS + (lxw_row_t)plot->count - 1;
        *ARENA_APPEND(chart->report->arena, workbook->sample_columns,
                      workbook->sample_column_count) = (struct sample_columns){
            word_title(chart), plot_caption(chart, plot), axis_caption(chart, &chart->x),
            axis_caption(chart, &chart->y), plot};
        lxw_chart_series *series = chart_add_series(native, NULL, NULL);
        chart_series_set_name_range(series, samples_name, 1, x);
        chart_series_set_categories(series, samples_name, SAMPLE_HEAD_ROWS, x, last, x);
        chart_series_set_values(series, samples_name, SAMPLE_HEAD_ROWS, y, last, y);
        style_line(series, chart, plot);
    }
    chart_axis_set_min(native->x_axis, floor(ruler_for_x(chart).low));
}

static lxw_chart *draw_chart(struct workbook *workbook, const struct chart *chart)
{
    static const uint8_t types[] = {[CHART_BARS] = LXW_CHART_BAR,
                                    [CHART_CURVES] = LXW_CHART_LINE,
                                    [CHART_SERIES] = LXW_CHART_SCATTER_STRAIGHT_WITH_MARKERS};
    if (workbook->figures == NULL) {
        workbook->figures = workbook_add_worksheet(workbook->file, "Chart figures");
        worksheet_set_column_pixels(workbook->figures, 0, 0, 2 * TITLE_COLUMN_PX, NULL);
        worksheet_set_column_pixels(workbook->figures, 1, LXW_COL_MAX - 1, COLUMN_PX, NULL);
    }
    lxw_chart *native = workbook_add_chart(workbook->file, types[chart->type]);
    frame_chart(workbook, native, chart);
    if (chart->type == CHART_SERIES)
        add_samples(workbook, native, chart);
    else
        add_figures(workbook, native, chart);
    if (chart->type == CHART_BARS)
        chart_set_series_gap(native, 45);
    return native;
}

static size_t count_lines(const struct chart *chart)
{
    size_t legend = chart->plot_count / 4;
    if (chart->type != CHART_BARS)
        return LEAST_CHART_LINES + legend;
    size_t groups = chart->category_count;
    return 8 + (groups > 1 ? chart->plot_count * groups * 4 / 5 + legend + 2 : chart->plot_count);
}

/* The library has no second axis, so each axis of a chart gets a native chart of its own. */
static struct chart take_axis(struct arena *arena, const struct chart *whole, bool y2)
{
    struct chart part = *whole;
    part.y = y2 ? whole->y2 : whole->y;
    part.plot_count = 0;
    for (size_t i = 0; i < whole->plot_count; i++) {
        if (whole->plots[i]->on_y2 != y2)
            continue;
        struct plot *plot = arena_new(arena, 1, sizeof *plot);
        *plot = *whole->plots[i];
        plot->on_y2 = false;
        *ARENA_APPEND(arena, part.plots, part.plot_count) = plot;
    }
    return part;
}

static void put_abreast(struct sheet *sheet, const struct chart *charts, size_t count)
{
    enum {
        WIDTH_PX = 760,
        PITCH_PX = 772,
        TOP_PX = 4,
        NATIVE_WIDTH_PX = 480,
        NATIVE_HEIGHT_PX = 288
    };
    size_t lines =
        (size_t)fmax((double)count_lines(charts), (double)count_lines(&charts[count - 1]));
    sheet_keep_together(sheet, lines + 1);
    for (size_t i = 0; i < count; i++) {
        lxw_chart_options place = {
            .x_offset = (int32_t)i * PITCH_PX,
            .y_offset = TOP_PX,
            .x_scale = (double)WIDTH_PX / NATIVE_WIDTH_PX,
            .y_scale = (double)lines * ROW_HEIGHT_PX / NATIVE_HEIGHT_PX,
        };
        lxw_chart *native = draw_chart(sheet->book, &charts[i]);
        workbook_check(sheet->book,
                       worksheet_insert_chart_opt(sheet->native, sheet->row, 0, native, &place));
    }
    for (size_t line = 0; line <= lines; line++)
        sheet_end_row(sheet, 1);
}

void sheet_put_charts(struct sheet *sheet, struct arena *arena, const struct section *section)
{
    struct chart *parts = NULL;
    size_t count = 0;
    for (size_t i = 0; i < 2 * section->chart_count; i++) {
        struct chart part = take_axis(arena, section->charts[i / 2], i % 2 == 1);
        if (part.plot_count > 0)
            *ARENA_APPEND(arena, parts, count) = part;
    }
    for (size_t first = 0; first < count; first += 2)
        put_abreast(sheet, &parts[first], first + 1 < count ? 2 : 1);
}

static void put_sample_row(struct workbook *workbook, lxw_worksheet *sheet, lxw_row_t row)
{
    for (size_t i = 0; i < workbook->sample_column_count; i++) {
        const struct sample_columns *columns = &workbook->sample_columns[i];
        const char *heads[SAMPLE_HEAD_ROWS] = {columns->title, columns->caption,
                                               columns->x_caption};
        lxw_col_t x = (lxw_col_t)(2 * i), y = x + 1;
        if (row < SAMPLE_HEAD_ROWS)
            workbook_put_text(workbook, sheet, row, x, heads[row], NULL);
        if (row == SAMPLE_HEAD_ROWS - 1)
            workbook_put_text(workbook, sheet, row, y, columns->y_caption, NULL);
        if (row < SAMPLE_HEAD_ROWS || row - SAMPLE_HEAD_ROWS >= columns->plot->count)
            continue;
        workbook_put_number(workbook, sheet, row, x, columns->plot->x[row - SAMPLE_HEAD_ROWS],
                            NULL);
        workbook_put_number(workbook, sheet, row, y, columns->plot->y[row - SAMPLE_HEAD_ROWS],
                            NULL);
    }
}

void workbook_put_samples(struct workbook *workbook)
{
    size_t cells = 0, rows = 0;
    for (size_t i = 0; i < workbook->sample_column_count; i++) {
        size_t count = workbook->sample_columns[i].plot->count;
        cells += 2 * count;
        rows = count > rows ? count : rows;
    }
    if (cells == 0)
        return;
    /* The charts of a large sheet have no copy of their data, which spreadsheets do without, but
     * previews do not. */
    lxw_worksheet *sheet = workbook_add_long_sheet(workbook, samples_name, cells);
    if (sheet == NULL)
        return;
    worksheet_set_column_pixels(sheet, 0, LXW_COL_MAX - 1, 2 * COLUMN_PX, NULL);
    for (lxw_row_t row = 0; row < SAMPLE_HEAD_ROWS + rows; row++)
        put_sample_row(workbook, sheet, row);
}
