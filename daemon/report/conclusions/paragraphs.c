#include "daemon/report/conclusions/paragraphs.h"

#include <ctype.h>
#include <math.h>

#include "daemon/report/conclusions/phrases.h"
#include "daemon/report/conclusions/prices.h"
#include "daemon/report/numbers.h"
#include "proto/text.h"

enum { MOST_NAMED = 4 };

struct names {
    const char *items[COMPARISON_MAX_RUNS];
    size_t count;
};

static void open_sentence(struct buffer *out, const char *text)
{
    buffer_format(out, "%s%s", out->size > 0 ? " " : "", text);
}

static const char *name_part(struct report *report, enum score_part part)
{
    const char *title = score_part_title(part);
    return arena_format(report->arena, "%c%s", tolower((unsigned char)title[0]), title + 1);
}

static struct figure word_score(double score)
{
    return number_format_fixed(score, score < 10);
}

static struct figure word_price(double price)
{
    return number_format_fixed(price, price == round(price) ? 0 : 2);
}

/* A name that may stand alone in a sentence of praise. */
static const char *name_with_care(struct report *report, const struct score *score)
{
    if (run_has_failed(score->run))
        return arena_format(report->arena, "%s (which failed its acceptance)", score->run->label);
    if (score->doubt_count > 0)
        return arena_format(report->arena, "%s (with flagged figures)", score->run->label);
    return score->run->label;
}

static void sum_up_leaders(struct report *report, const struct score **order, struct buffer *out)
{
    size_t scored = report->scores->scored_count;
    struct names leaders = {0};
    for (size_t i = 0; i < scored; i++)
        if (order[i]->overall.place == 1)
            leaders.items[leaders.count++] = name_with_care(report, order[i]);
    if (leaders.count == scored) {
        buffer_add_text(out, "No drive is clearly better than another overall.");
        return;
    }
    phrase_add_list(out, leaders.items, leaders.count, MOST_NAMED);
    if (leaders.count > 1)
        buffer_add_text(out, " share the first place overall.");
    else
        buffer_format(out, " is the best overall, with %s points against the %s of %s.",
                      word_score(order[0]->overall.value).text,
                      word_score(order[1]->overall.value).text, order[1]->run->label);
}

static bool opens_currency(const struct score **order, size_t place)
{
    for (size_t i = 0; i < place; i++)
        if (order[i]->best_buy && prices_compare(order[i], order[place]))
            return false;
    return order[place]->best_buy;
}

static void sum_up_best_buys(struct report *report, const struct score **order, size_t first,
                             struct buffer *out)
{
    size_t scored = report->scores->scored_count, priced = 0;
    struct names buys = {0};
    for (size_t i = 0; i < scored; i++) {
        if (!prices_compare(order[i], order[first]))
            continue;
        priced++;
        if (order[i]->best_buy)
            buys.items[buys.count++] = name_with_care(report, order[i]);
    }
    open_sentence(out, "");
    if (priced < scored)
        buffer_format(out, "Of the %zu with a price in %s, the", priced, order[first]->currency);
    else
        buffer_add_text(out, "The");
    buffer_add_text(out, buys.count > 1 ? " best buys are " : " best buy is ");
    phrase_add_list(out, buys.items, buys.count, MOST_NAMED);
    if (buys.count == 1)
        buffer_format(out, ", at %s %s", word_price(order[first]->price).text,
                      order[first]->currency);
    buffer_add_char(out, '.');
}

const char *paragraphs_sum_up(struct report *report)
{
    size_t scored = report->scores->scored_count;
    if (scored < 2)
        return NULL;
    const struct score **order = scores_in_order(report);
    AUTO_BUFFER struct buffer text = {0};
    sum_up_leaders(report, order, &text);
    for (size_t i = 0; i < scored; i++)
        if (opens_currency(order, i))
            sum_up_best_buys(report, order, i, &text);
    return arena_copy(report->arena, buffer_text(&text));
}

static void describe_place(struct report *report, const struct score *score, struct buffer *out)
{
    const struct scores *scores = report->scores;
    struct names equals = {0};
    for (size_t run = 0; run < report->comparison->run_count; run++) {
        const struct score *other = &scores->items[run];
        if (other != score && other->overall.place == score->overall.place)
            equals.items[equals.count++] = other->run->label;
    }
    open_sentence(out, "It scores ");
    buffer_format(out, "%s and is %s of %zu", word_score(score->overall.value).text,
                  phrase_ordinal(score->overall.place).text, scores->scored_count);
    if (equals.count > 0)
        buffer_add_text(out, ", level with ");
    phrase_add_list(out, equals.items, equals.count, MOST_NAMED);
    buffer_add_char(out, '.');
}

/* Whether it is clearly ahead of all the others in this part, or else behind them. */
static bool stands_alone(struct report *report, const struct score *score, enum score_part part,
                         bool ahead)
{
    const struct scores *scores = report->scores;
    unsigned place = score->parts[part].place;
    if (!ahead)
        return place == scores->scored_count;
    for (size_t run = 0; run < report->comparison->run_count; run++)
        if (&scores->items[run] != score && scores->items[run].parts[part].place == 1)
            return false;
    return place == 1;
}

static void describe_parts(struct report *report, const struct score *score, bool ahead,
                           struct buffer *out)
{
    struct names parts = {0};
    size_t counted = 0;
    for (enum score_part part = SCORE_READS; part < SCORE_PARTS; part++) {
        counted += score->parts[part].place > 0;
        if (stands_alone(report, score, part, ahead))
            parts.items[parts.count++] = name_part(report, part);
    }
    if (parts.count == 0 || counted == 1)
        return;
    open_sentence(out, ahead ? "It leads in " : "It is last in ");
    if (parts.count == counted)
        buffer_add_text(out, "every part");
    else
        phrase_add_list(out, parts.items, parts.count, SCORE_PARTS);
    buffer_add_char(out, '.');
}

static void describe_price(const struct score *score, struct buffer *out)
{
    if (score->currency == NULL)
        return;
    open_sentence(out, "It costs ");
    buffer_format(out, "%s %s, or %s a terabyte", word_price(score->price).text, score->currency,
                  word_score(score->price_per_tb).text);
    if (score->best_buy)
        buffer_add_text(out, ", which makes it a best buy");
    else if (score->beaten_by != NULL)
        buffer_format(out, "; %s scores higher, and its terabyte costs %s",
                      score->beaten_by->run->label,
                      score->beaten_by->price_per_tb < score->price_per_tb ? "less" : "the same");
    buffer_add_char(out, '.');
}

const char *paragraphs_describe(struct report *report, const struct score *score)
{
    AUTO_BUFFER struct buffer text = {0};
    if (run_has_failed(score->run))
        open_sentence(&text, "It failed its acceptance, whatever its speed.");
    else if (run_count_failures(score->run) > 0)
        buffer_format(&text, "Of its %zu runs, %zu failed their acceptance.",
                      score->run->member_count, run_count_failures(score->run));
    if (score->reason != NULL && report->scores->scored_count > 0) {
        open_sentence(&text, "It has no score.");
        open_sentence(&text, score->reason);
    } else if (report->scores->scored_count > 1) {
        describe_place(report, score, &text);
        describe_parts(report, score, true, &text);
        describe_parts(report, score, false, &text);
        if (score->doubt_count > 0)
            open_sentence(&text, paragraphs_name_doubts(report, score));
    }
    describe_price(score, &text);
    return arena_copy(report->arena, buffer_text(&text));
}

const char *paragraphs_state_formula(struct report *report)
{
    const struct scores *scores = report->scores;
    AUTO_BUFFER struct buffer factors = {0};
    double total = 0;
    for (enum score_part part = SCORE_READS; part < SCORE_PARTS; part++) {
        double weight = report->weights.of_part[part];
        if (scores->counted[part].count == 0 || weight == 0)
            continue;
        buffer_format(&factors, "%s%s", total > 0 ? " × " : "", name_part(report, part));
        if (weight != 1)
            buffer_format(&factors, "^%g", weight);
        total += weight;
    }
    return arena_format(
        report->arena,
        "The score is (%s)^(1/%g), and each part the geometric mean of its headline "
        "figures, with those of %s as 100",
        buffer_text(&factors), total, scores->base->run->label);
}

static const char *quote_titles(struct report *report, const char *opening,
                                const char *const titles[], size_t count, size_t most)
{
    if (count == 0)
        return NULL;
    const char **quoted = arena_new(report->arena, count, sizeof *quoted);
    for (size_t i = 0; i < count; i++)
        quoted[i] = arena_format(report->arena, "“%s”", titles[i]);
    AUTO_BUFFER struct buffer list = {0};
    phrase_add_list(&list, quoted, count, most);
    return arena_format(report->arena, "%s %s.", opening, buffer_text(&list));
}

const char *paragraphs_name_left_out(struct report *report)
{
    const struct scores *scores = report->scores;
    return quote_titles(report, "Left out of the score, since not every drive has a ranked figure:",
                        scores->left_out.items, scores->left_out.count, SIZE_MAX);
}

const char *paragraphs_name_doubts(struct report *report, const struct score *score)
{
    return quote_titles(report, "Its score counts flagged figures:", score->doubts,
                        score->doubt_count, MOST_NAMED);
}
