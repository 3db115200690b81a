/* Chart descriptions as JSON. */
#include "daemon/report/export/export.h"
#include "daemon/report/export/json_text.h"

/* A month has some 26 million tenths of a second, which x must tell apart. */
enum { CHART_DIGITS = 6, X_DIGITS = 9 };

static void put_axis(struct buffer *out, const char *before, const struct axis *axis)
{
    buffer_add_text(out, before);
    if (axis->title == NULL) {
        buffer_add_text(out, "null");
        return;
    }
    json_put_text(out, "{\"title\":", axis->title);
    json_put_text(out, ",\"unit\":", axis->unit);
    json_put_flag(out, ",\"log\":", axis->log);
    buffer_add_char(out, '}');
}

static void put_plot(struct buffer *out, const struct plot *plot)
{
    static const char *const styles[] = {"line", "dashed", "dots"};
    json_put_comma(out);
    json_put_text(out, "{\"label\":", plot->label);
    json_put_id(out, ",\"run\":", plot->run->id);
    json_put_id(out, ",\"result\":", plot->result);
    json_put_number(out, ",\"colour\":", plot->colour, CHART_DIGITS);
    json_put_text(out, ",\"style\":", styles[plot->style]);
    json_put_text(out, ",\"axis\":", plot->on_y2 ? "y2" : "y");
    json_put_flag(out, ",\"reference\":", plot->reference);
    json_put_flag(out, ",\"comparable\":", plot->comparable);
    json_put_flag(out, ",\"marked\":", plot->marked);
    json_put_text(out, ",\"note\":", plot->note);
    json_put_numbers(out, ",\"x\":", plot->x, plot->count, X_DIGITS);
    json_put_numbers(out, ",\"y\":", plot->y, plot->count, CHART_DIGITS);
    if (plot->low != NULL) {
        json_put_numbers(out, ",\"low\":", plot->low, plot->count, CHART_DIGITS);
        json_put_numbers(out, ",\"high\":", plot->high, plot->count, CHART_DIGITS);
    }
    json_put_texts(out, ",\"texts\":", plot->texts, plot->count);
    buffer_add_char(out, '}');
}

static void put_annotations(struct buffer *out, const struct annotation *items, size_t count,
                            bool spans)
{
    for (size_t i = 0; i < count; i++) {
        json_put_comma(out);
        json_put_text(out, "{\"title\":", items[i].title);
        json_put_number(out, spans ? ",\"from\":" : ",\"x\":", items[i].from, X_DIGITS);
        if (spans)
            json_put_number(out, ",\"to\":", items[i].to, X_DIGITS);
        buffer_add_char(out, '}');
    }
}

void export_chart_json(const struct chart *chart, struct buffer *out)
{
    static const char *const types[] = {"bars", "curves", "series"};
    json_put_text(out, "{\"id\":", chart->id);
    json_put_text(out, ",\"section\":", chart->section);
    json_put_text(out, ",\"type\":", types[chart->type]);
    json_put_text(out, ",\"title\":", chart->title);
    json_put_text(out, ",\"subtitle\":", chart->subtitle);
    json_put_text(out, ",\"better\":", metric_better_word(chart->direction));
    put_axis(out, ",\"x\":", &chart->x);
    put_axis(out, ",\"y\":", &chart->y);
    put_axis(out, ",\"y2\":", &chart->y2);
    json_put_flag(out, ",\"labelled\":", chart->labelled);
    json_put_flag(out, ",\"crowded\":", chart_is_crowded(chart));
    json_put_texts(out, ",\"notes\":", chart->notes, chart->note_count);
    json_put_texts(out, ",\"categories\":", chart->categories, chart->category_count);
    buffer_add_text(out, ",\"series\":[");
    for (size_t i = 0; i < chart->plot_count; i++)
        put_plot(out, chart->plots[i]);
    buffer_add_text(out, "],\"bands\":[");
    put_annotations(out, chart->bands, chart->band_count, true);
    buffer_add_text(out, "],\"marks\":[");
    put_annotations(out, chart->marks, chart->mark_count, false);
    buffer_add_text(out, "]}");
}

void export_charts_json(const struct report *report, struct buffer *out)
{
    buffer_add_text(out, "{\"items\":[");
    for (size_t i = 0; i < report->section_count; i++) {
        for (size_t chart = 0; chart < report->sections[i]->chart_count; chart++) {
            json_put_comma(out);
            export_chart_json(report->sections[i]->charts[chart], out);
        }
    }
    buffer_add_text(out, "],\"next\":null}");
}
