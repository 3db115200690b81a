/* A comparison's scores and conclusions as JSON. */
#include "daemon/report/export/scores_json.h"

#include <math.h>

#include "daemon/report/conclusions/scores.h"
#include "daemon/report/export/json_text.h"
#include "daemon/report/numbers.h"

static void put_parts(struct buffer *out, const struct score *score)
{
    const char *separator = "";
    buffer_add_text(out, ",\"parts\":{");
    for (enum score_part part = SCORE_READS; part < SCORE_PARTS; part++) {
        if (isnan(score->parts[part].value))
            continue;
        json_put_text(out, separator, score_part_names[part]);
        json_put_number(out, ":", score->parts[part].value, EXACT_DIGITS);
        separator = ",";
    }
    buffer_add_char(out, '}');
}

static void put_score(struct buffer *out, const struct score *score)
{
    json_put_comma(out);
    json_put_id(out, "{\"run\":", score->run->id);
    json_put_number(out, ",\"overall\":", score->overall.value, EXACT_DIGITS);
    put_parts(out, score);
    json_put_id(out, ",\"place\":", score->overall.place);
    json_put_text(out, ",\"reason\":", score->reason);
    json_put_texts(out, ",\"flagged\":", score->doubts, score->doubt_count);
    json_put_number(out, ",\"per_price\":", score->per_price, EXACT_DIGITS);
    json_put_text(out, ",\"currency\":", score->currency);
    json_put_flag(out, ",\"best_buy\":", score->best_buy);
    buffer_add_char(out, '}');
}

static void put_part(struct buffer *out, const struct report *report, enum score_part part)
{
    const struct titles *figures = &report->scores->counted[part];
    json_put_comma(out);
    json_put_text(out, "{\"name\":", score_part_names[part]);
    json_put_text(out, ",\"title\":", score_part_title(part));
    json_put_number(out, ",\"weight\":", report->weights.of_part[part], EXACT_DIGITS);
    json_put_texts(out, ",\"figures\":", figures->items, figures->count);
    buffer_add_char(out, '}');
}

void json_put_scores(struct buffer *out, const struct report *report)
{
    const struct scores *scores = report->scores;
    buffer_add_text(out, ",\"scores\":[");
    for (size_t run = 0; run < report->comparison->run_count; run++)
        put_score(out, &scores->items[run]);
    buffer_add_text(out, "],\"score_parts\":[");
    for (enum score_part part = SCORE_READS; part < SCORE_PARTS; part++)
        if (scores->counted[part].count > 0)
            put_part(out, report, part);
    json_put_texts(out, "],\"left_out_of_scores\":", scores->left_out.items,
                   scores->left_out.count);
}

static void put_statements(struct buffer *out, const char *before, const struct statements *list)
{
    buffer_add_text(out, before);
    for (size_t i = 0; i < list->count; i++) {
        const struct statement *statement = &list->items[i];
        json_put_comma(out);
        json_put_text(out, "{\"text\":", statement->text);
        json_put_id(out, ",\"run\":", statement->result->run);
        json_put_id(out, ",\"result\":", statement->result->id);
        json_put_text(out, ",\"section\":", statement->section);
        json_put_text(out, ",\"chart\":", statement->chart);
        buffer_add_char(out, '}');
    }
    buffer_add_char(out, ']');
}

void json_put_conclusions(struct buffer *out, const struct section *section)
{
    if (section->summary_count + section->assessment_count == 0)
        return;
    json_put_texts(out, ",\"summary\":", section->summary, section->summary_count);
    buffer_add_text(out, ",\"assessments\":[");
    for (size_t i = 0; i < section->assessment_count; i++) {
        const struct assessment *assessment = &section->assessments[i];
        json_put_comma(out);
        json_put_id(out, "{\"run\":", assessment->run->id);
        json_put_text(out, ",\"text\":", assessment->text);
        put_statements(out, ",\"strengths\":[", &assessment->strengths);
        put_statements(out, ",\"weaknesses\":[", &assessment->weaknesses);
        buffer_add_char(out, '}');
    }
    buffer_add_char(out, ']');
}
