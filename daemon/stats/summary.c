#include "daemon/stats/summary.h"

#include <math.h>
#include <pthread.h>
#include <stdlib.h>

#include "daemon/stats/distributions.h"
#include "daemon/stats/thresholds.h"
#include "proto/memory.h"

/* A comparison makes millions of tests, and nearly all are settled by a look-up. */
enum { TABLED_FREEDOM = 128 };
static double critical_by_freedom[TABLED_FREEDOM + 1];
static pthread_once_t table_once = PTHREAD_ONCE_INIT;

static void fill_table(void)
{
    for (size_t freedom = 1; freedom <= TABLED_FREEDOM; freedom++)
        critical_by_freedom[freedom] = student_critical(SIGNIFICANCE, (double)freedom);
}

static double find_critical(double freedom)
{
    if (freedom < 1 || freedom > TABLED_FREEDOM || freedom != floor(freedom))
        return student_critical(SIGNIFICANCE, freedom);
    pthread_once(&table_once, fill_table);
    return critical_by_freedom[(size_t)freedom];
}

double sorted_median(const double *sorted, size_t count)
{
    return (sorted[(count - 1) / 2] + sorted[count / 2]) / 2;
}

struct summary summary_of_one(double value)
{
    return (struct summary){isnan(value) ? 0 : 1, value, NAN, NAN, NAN, value, value, value};
}

struct summary summary_of(double *values, size_t count)
{
    if (count < 2)
        return summary_of_one(count == 1 ? values[0] : NAN);
    values_sort(values, count);
    /* Measured from the median, equal values have exactly their own mean and no deviation. */
    double median = sorted_median(values, count), sum = 0, squares = 0;
    for (size_t i = 0; i < count; i++)
        sum += values[i] - median;
    double mean = median + sum / (double)count;
    for (size_t i = 0; i < count; i++)
        squares += (values[i] - mean) * (values[i] - mean);
    double deviation = sqrt(squares / (double)(count - 1));
    double reach = find_critical((double)(count - 1)) * deviation / sqrt((double)count);
    return (struct summary){count,        mean,   deviation, mean - reach,
                            mean + reach, median, values[0], values[count - 1]};
}

/* Of an estimate: its standard error, and the degrees of freedom of that. */
struct doubt {
    double error, freedom;
};

static struct doubt find_welch_doubt(const struct summary *own, const struct summary *base)
{
    double a = own->deviation * own->deviation / (double)own->count;
    double b = base->deviation * base->deviation / (double)base->count;
    double shares = a * a / (double)(own->count - 1) + b * b / (double)(base->count - 1);
    return (struct doubt){sqrt(a + b), fmax(1, (a + b) * (a + b) / shares)};
}

static struct difference test_amount(double amount, double base, struct doubt doubt)
{
    if (doubt.error == 0)
        return (struct difference){amount, amount, amount, amount == 0 ? 1 : 0, base};
    double reach = find_critical(doubt.freedom) * doubt.error;
    double chance = student_tails(amount / doubt.error, doubt.freedom);
    return (struct difference){amount, amount - reach, amount + reach, chance, base};
}

struct difference difference_between(const struct summary *own, const struct summary *base)
{
    double amount = own->mean - base->mean;
    if (own->count < 2 || base->count < 2)
        return (struct difference){amount, NAN, NAN, NAN, base->mean};
    return test_amount(amount, base->mean, find_welch_doubt(own, base));
}

struct difference difference_of_pairs(const double *own, const double *base, size_t count)
{
    double amount = 0, base_mean = 0, squares = 0;
    for (size_t i = 0; i < count; i++) {
        amount += (own[i] - base[i]) / (double)count;
        base_mean += base[i] / (double)count;
    }
    for (size_t i = 0; i < count; i++)
        squares += pow(own[i] - base[i] - amount, 2);
    double freedom = (double)(count - 1);
    struct doubt doubt = {sqrt(squares / freedom / (double)count), freedom};
    return test_amount(amount, base_mean, doubt);
}

/* Of the larger of the two, so that it does not matter which is the base. */
static bool matters(double amount, double base)
{
    return fabs(amount) > CLEAR_DIFFERENCE * fmax(fabs(base), fabs(base + amount));
}

bool difference_is_clear(const struct difference *difference)
{
    if (!matters(difference->amount, difference->base))
        return false;
    return isnan(difference->chance) || difference->chance < SIGNIFICANCE;
}

bool summaries_clearly_differ(const struct summary *own, const struct summary *base)
{
    double amount = own->mean - base->mean;
    if (!matters(amount, base->mean))
        return false;
    if (own->count < 2 || base->count < 2)
        return true;
    struct doubt doubt = find_welch_doubt(own, base);
    double t = fabs(amount) / doubt.error;
    if (t > find_critical(fmin(floor(doubt.freedom), TABLED_FREEDOM)))
        return true;
    if (doubt.freedom < TABLED_FREEDOM && t < find_critical(ceil(doubt.freedom)))
        return false;
    return student_tails(t, doubt.freedom) < SIGNIFICANCE;
}

struct contestant {
    double score;
    size_t index;
};

static int put_best_first(const void *left, const void *right)
{
    const struct contestant *a = left, *b = right;
    return (a->score < b->score) - (a->score > b->score);
}

void places_find(const struct summary *summaries, size_t count, bool lower_is_better,
                 unsigned *places)
{
    AUTO_FREE struct contestant *order = memory_new(count, sizeof *order);
    size_t valued = 0;
    for (size_t i = 0; i < count; i++) {
        places[i] = 0;
        if (summaries[i].count > 0)
            order[valued++] =
                (struct contestant){lower_is_better ? -summaries[i].mean : summaries[i].mean, i};
    }
    qsort(order, valued, sizeof *order, put_best_first);
    /* Those that are ahead by enough to matter are the first so many, and never get fewer. */
    size_t ahead = 0;
    for (size_t i = 0; i < valued; i++) {
        const struct summary *own = &summaries[order[i].index];
        while (ahead < i && matters(order[ahead].score - order[i].score, order[i].score))
            ahead++;
        size_t better = ahead;
        for (size_t other = 0; own->count > 1 && other < ahead; other++)
            better -= !summaries_clearly_differ(&summaries[order[other].index], own);
        places[order[i].index] = (unsigned)better + 1;
    }
}

const char *change_word(enum change change)
{
    static const char *const words[] = {NULL, "better", "worse", "same", "undecided"};
    return words[change];
}

enum change difference_judge(const struct difference *difference, bool lower_is_better)
{
    if (difference_is_clear(difference))
        return (difference->amount < 0) == lower_is_better ? CHANGE_BETTER : CHANGE_WORSE;
    double margin = SAME_WITHIN * fabs(difference->base);
    bool within = difference->low >= -margin && difference->high <= margin;
    return within ? CHANGE_SAME : CHANGE_UNDECIDED;
}

double chances_find_cutoff(double *chances, size_t count)
{
    values_sort(chances, count);
    double cutoff = -1;
    for (size_t i = 0; i < count && chances[i] <= SIGNIFICANCE / (double)(count - i); i++)
        cutoff = chances[i];
    return cutoff;
}
