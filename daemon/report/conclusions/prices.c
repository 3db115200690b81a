#include "daemon/report/conclusions/prices.h"

#include <math.h>

#include "daemon/stats/thresholds.h"
#include "proto/text.h"

#define BYTES_PER_TB 1e12

static void read_price(struct score *score)
{
    double terabytes = json_get_number(score->run->document, "capacity_bytes") / BYTES_PER_TB;
    score->price = json_get_number(score->run->spec, "price");
    score->price_per_tb = terabytes > 0 ? score->price / terabytes : NAN;
    score->per_price = score->overall.value / score->price_per_tb;
    if (!isnan(score->price_per_tb))
        score->currency = json_get_text(score->run->spec, "currency");
}

bool prices_compare(const struct score *a, const struct score *b)
{
    return !isnan(a->per_price) && !isnan(b->per_price) && text_equal(a->currency, b->currency);
}

/* One that has failed its acceptance is no buy at any price. */
static bool is_alternative(const struct score *other, const struct score *score)
{
    return other != score && prices_compare(other, score) && !run_has_failed(other->run);
}

static bool is_best_buy(const struct score *score, const struct score *scores, size_t count)
{
    bool has_rival = false;
    for (const struct score *other = scores; other < scores + count; other++) {
        if (is_alternative(other, score) &&
            other->per_price > score->per_price * (1 + CLEAR_DIFFERENCE))
            return false;
        has_rival = has_rival || (other != score && prices_compare(other, score));
    }
    return has_rival && !run_has_failed(score->run);
}

static const struct score *find_better_buy(const struct score *score, const struct score *scores,
                                           size_t count)
{
    const struct score *best = NULL;
    for (const struct score *other = scores; other < scores + count; other++) {
        if (!is_alternative(other, score) || other->doubt_count > 0)
            continue;
        bool is_better = other->overall.place < score->overall.place &&
                         other->overall.value > score->overall.value * (1 + CLEAR_DIFFERENCE);
        if (!is_better || other->price_per_tb > score->price_per_tb)
            continue;
        if (best == NULL || other->overall.value > best->overall.value)
            best = other;
    }
    return best;
}

void prices_judge(struct score *scores, size_t count)
{
    for (size_t i = 0; i < count; i++)
        read_price(&scores[i]);
    for (size_t i = 0; i < count; i++) {
        scores[i].best_buy = is_best_buy(&scores[i], scores, count);
        scores[i].beaten_by = find_better_buy(&scores[i], scores, count);
    }
}
