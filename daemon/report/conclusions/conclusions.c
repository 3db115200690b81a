#include "daemon/report/conclusions/conclusions.h"

#include <math.h>

#include "daemon/report/chart.h"
#include "daemon/report/conclusions/merits.h"
#include "daemon/report/conclusions/paragraphs.h"
#include "daemon/report/conclusions/prices.h"
#include "daemon/report/table.h"
#include "proto/text.h"

static const struct scale points = {"", 1, 1};

static size_t place_of(const struct report *report, const struct score *score)
{
    return (size_t)(score->run - report->comparison->runs);
}

/* Tables and charts of money are made once for each currency. */
static bool opens_currency(const struct score **order, size_t place)
{
    for (size_t i = 0; i < place; i++)
        if (prices_compare(order[i], order[place]))
            return false;
    return !isnan(order[place]->per_price);
}

/* The overall score stands in the place of SCORE_NONE. */
static struct table_column *add_score_column(struct table *table, const struct score **order,
                                             enum score_part part)
{
    struct score_figure figures[COMPARISON_MAX_RUNS];
    double values[COMPARISON_MAX_RUNS];
    size_t count = table->row_count;
    for (size_t row = 0; row < count; row++) {
        figures[row] = part == SCORE_NONE ? order[row]->overall : order[row]->parts[part];
        values[row] = figures[row].value;
    }
    const char *title = part == SCORE_NONE ? "Score" : score_part_title(part);
    struct table_column *column = table_add_scaled(table, title, values, points);
    if (column == NULL)
        return NULL;
    column->direction = HIGHER_IS_BETTER;
    for (size_t row = 0; row < count; row++) {
        struct table_cell *cell = &column->cells[row];
        cell->place = figures[row].place;
        cell->rank = figures[row].place > 0;
        for (size_t other = 0; other < count; other++)
            cell->rank += values[other] > values[row];
    }
    return column;
}

static void add_price_columns(struct table *table, const struct score **order, size_t first)
{
    double prices[COMPARISON_MAX_RUNS], worths[COMPARISON_MAX_RUNS];
    const char *currency = order[first]->currency;
    for (size_t row = 0; row < table->row_count; row++) {
        bool counts = prices_compare(order[row], order[first]);
        prices[row] = counts ? order[row]->price_per_tb : NAN;
        worths[row] = counts ? order[row]->per_price : NAN;
    }
    table_add_scaled(table, "Price per TB", prices, (struct scale){currency, 1, 2});
    const char *unit = arena_format(table->report->arena, "per %s/TB", currency);
    int decimals = (int)fmax(0, 2 - floor(log10(worths[first])));
    struct table_column *column =
        table_add_scaled(table, "Score for the price", worths, (struct scale){unit, 1, decimals});
    column->direction = HIGHER_IS_BETTER;
}

static void add_verdict_column(struct table *table, const struct score **order)
{
    struct table_column *column = table_add_column(table, "Verdict");
    for (size_t row = 0; row < table->row_count; row++) {
        if (run_has_failed(order[row]->run))
            table_set_text(column, row, "Failed");
        else if (order[row]->best_buy)
            table_set_text(column, row, "Best buy");
    }
}

static void add_scores_table(struct report *report, const struct score **order,
                             struct section *section)
{
    struct table *table = table_new(report, "scores", "Scores");
    table->subtitle = paragraphs_state_formula(report);
    for (size_t row = 0; row < table->row_count; row++)
        table->rows[row] = (struct table_row){order[row]->run->label, order[row]->run};
    struct table_column *overall = add_score_column(table, order, SCORE_NONE);
    overall->chart = "scores";
    for (size_t row = 0; row < table->row_count; row++) {
        const char *note = order[row]->reason;
        if (note == NULL)
            note = paragraphs_name_doubts(report, order[row]);
        if (note != NULL)
            table_add_note(table, &overall->cells[row].notes, note);
    }
    for (enum score_part part = SCORE_READS; part < SCORE_PARTS; part++)
        add_score_column(table, order, part);
    for (size_t row = 0; row < table->row_count; row++)
        if (opens_currency(order, row))
            add_price_columns(table, order, row);
    add_verdict_column(table, order);
    table_finish(table, section);
}

static void add_assessments(struct report *report, const struct score **order,
                            struct section *section)
{
    size_t count = report->comparison->run_count;
    struct assessment *by_run = arena_new(report->arena, count, sizeof *by_run);
    merits_find(report, by_run);
    for (size_t i = 0; i < count; i++) {
        struct assessment *assessment = &by_run[place_of(report, order[i])];
        assessment->run = order[i]->run;
        assessment->text = paragraphs_describe(report, order[i]);
        size_t merit_count = assessment->strengths.count + assessment->weaknesses.count;
        if (assessment->text[0] != '\0' || merit_count > 0)
            *ARENA_APPEND(report->arena, section->assessments, section->assessment_count) =
                *assessment;
    }
}

static void add_summary(struct report *report, struct section *section)
{
    const char *verdict = paragraphs_sum_up(report);
    const char *left_out = paragraphs_name_left_out(report);
    if (verdict == NULL && report->comparison->run_count > 1)
        verdict = "There are no scores: the drives have no ranked headline speed in common.";
    if (verdict != NULL)
        *ARENA_APPEND(report->arena, section->summary, section->summary_count) = verdict;
    if (left_out != NULL && report->comparison->run_count > 1)
        *ARENA_APPEND(report->arena, section->summary, section->summary_count) = left_out;
}

void conclusions_add_text(struct report *report)
{
    struct section *section = report_shown_section(report, "conclusions");
    if (section == NULL)
        return;
    const struct score **order = scores_in_order(report);
    add_summary(report, section);
    if (report->scores->scored_count > 1)
        add_scores_table(report, order, section);
    add_assessments(report, order, section);
}

static struct plot *add_point(struct chart *chart, const struct score *score)
{
    struct plot *plot = chart_add_plot(chart, place_of(chart->report, score), 1);
    plot->y[0] = score->overall.value;
    if (run_has_failed(score->run)) {
        plot_add_note(chart, plot, "failed");
        plot_add_doubt(chart, plot, "It failed its acceptance.");
    }
    if (score->doubt_count > 0) {
        plot_add_note(chart, plot, "flagged");
        plot_add_doubt(chart, plot, paragraphs_name_doubts(chart->report, score));
    }
    return plot;
}

static void add_scores_chart(struct report *report, const struct score **order,
                             struct section *section)
{
    struct chart *chart = chart_new(report, CHART_BARS, "scores", "Overall score");
    if (chart == NULL)
        return;
    chart->direction = HIGHER_IS_BETTER;
    chart->x = (struct axis){"", ""};
    chart->y = (struct axis){"Score", ""};
    *ARENA_APPEND(report->arena, chart->categories, chart->category_count) = "Score";
    for (size_t i = 0; i < report->scores->scored_count; i++) {
        struct plot *plot = add_point(chart, order[i]);
        plot->texts = arena_new(report->arena, 1, sizeof *plot->texts);
        plot->texts[0] = arena_copy(report->arena, number_format_fixed(plot->y[0], 1).text);
    }
    chart_add_note(chart, arena_format(report->arena, "%s.", paragraphs_state_formula(report)));
    if (paragraphs_name_left_out(report) != NULL)
        chart_add_note(chart, paragraphs_name_left_out(report));
    chart_finish(chart, section);
}

static void add_price_chart(struct report *report, const struct score **order, size_t first,
                            const char *id, struct section *section)
{
    struct chart *chart = chart_new(report, CHART_SERIES, id, "Price against score");
    if (chart == NULL)
        return;
    chart->labelled = true;
    chart->direction = NOT_RANKED;
    chart->subtitle = "Up and to the left is better";
    chart->x = (struct axis){"Price per terabyte", order[first]->currency};
    chart->y = (struct axis){"Score", ""};
    for (size_t i = first; i < report->scores->scored_count; i++) {
        if (!prices_compare(order[i], order[first]))
            continue;
        struct plot *plot = add_point(chart, order[i]);
        plot->x = arena_new(report->arena, 1, sizeof *plot->x);
        plot->x[0] = order[i]->price_per_tb;
        plot->style = PLOT_DOTS;
        plot->marked = order[i]->best_buy;
        if (plot->marked)
            plot_add_note(chart, plot, "best buy");
    }
    chart_add_note(chart,
                   "Ringed: the best buy, with the highest score for the price of a terabyte.");
    if (chart->plot_count > 1)
        chart_finish(chart, section);
}

void conclusions_add_charts(struct report *report)
{
    struct section *section = report_shown_section(report, "conclusions");
    if (section == NULL || report->scores->scored_count < 2)
        return;
    const struct score **order = scores_in_order(report);
    add_scores_chart(report, order, section);
    for (size_t i = 0; i < report->scores->scored_count; i++) {
        if (!opens_currency(order, i))
            continue;
        const char *id = "price-against-score";
        if (section->chart_count > 1)
            id = arena_format(report->arena, "%s-%s", id, order[i]->currency);
        add_price_chart(report, order, i, id, section);
    }
}
