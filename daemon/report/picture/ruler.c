#include "daemon/report/picture/ruler.h"

#include <math.h>

#include "daemon/report/numbers.h"
#include "proto/text.h"

static void include_values(struct ruler *ruler, const double *values, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (isfinite(values[i]) && (!ruler->log || values[i] > 0)) {
            ruler->low = fmin(ruler->low, values[i]);
            ruler->high = fmax(ruler->high, values[i]);
        }
    }
}

/* 1, 2 or 5 times a power of ten, giving at most about this many steps. */
static double choose_step(double span, double steps)
{
    double power = pow(10, floor(log10(span / steps)));
    double ratio = span / steps / power;
    return power * (ratio <= 1 ? 1 : ratio <= 2 ? 2 : ratio <= 5 ? 5 : 10);
}

static void add_even_ticks(struct ruler *ruler, double step)
{
    double first = ceil(ruler->low / step - 1e-9);
    while (ruler->tick_count < RULER_MAX_TICKS &&
           (first + (double)ruler->tick_count) * step <= ruler->high + step * 1e-9) {
        ruler->ticks[ruler->tick_count] = (first + (double)ruler->tick_count) * step;
        ruler->tick_count++;
    }
    ruler->decimals = (int)fmin(9, fmax(0, -floor(log10(step) + 1e-9)));
}

static void add_decades(struct ruler *ruler)
{
    int first = (int)floor(log10(ruler->low));
    int last = (int)fmax(first + 1, ceil(log10(ruler->high)));
    ruler->low = pow(10, first);
    ruler->high = pow(10, last);
    for (int power = first; power <= last && ruler->tick_count + 3 <= RULER_MAX_TICKS; power++) {
        ruler->ticks[ruler->tick_count++] = pow(10, power);
        if (last - first <= 2 && power < last) {
            ruler->ticks[ruler->tick_count++] = 2 * pow(10, power);
            ruler->ticks[ruler->tick_count++] = 5 * pow(10, power);
        }
    }
}

struct ruler ruler_for_values(const struct chart *chart, bool y2)
{
    const struct axis *axis = y2 ? &chart->y2 : &chart->y;
    struct ruler ruler = {NAN, NAN, .log = axis->log};
    for (size_t i = 0; i < chart->plot_count; i++) {
        const struct plot *plot = chart->plots[i];
        if (plot->on_y2 != y2)
            continue;
        include_values(&ruler, plot->y, plot->count);
        if (plot->high != NULL)
            include_values(&ruler, plot->high, plot->count);
    }
    if (isnan(ruler.low))
        ruler.low = ruler.high = 1;
    if (ruler.log) {
        add_decades(&ruler);
        return ruler;
    }
    bool has_true_zero = chart->type == CHART_BARS || !text_equal(axis->unit, "°C");
    ruler.low = has_true_zero ? fmin(ruler.low, 0) : ruler.low - 1;
    double span = ruler.high > ruler.low ? ruler.high - ruler.low : 1;
    double step = choose_step(span, 7);
    ruler.high = ceil((ruler.low + span * 1.02) / step) * step;
    ruler.low = floor(ruler.low / step) * step;
    add_even_ticks(&ruler, step);
    return ruler;
}

struct ruler ruler_for_x(const struct chart *chart)
{
    struct ruler ruler = {0};
    for (size_t i = 0; i < chart->plot_count; i++)
        include_values(&ruler, chart->plots[i]->x, chart->plots[i]->count);
    if (ruler.high <= ruler.low)
        ruler.high = ruler.low + 1;
    if (chart->labelled)
        ruler.high += 0.1 * (ruler.high - ruler.low);
    add_even_ticks(&ruler, choose_step(ruler.high - ruler.low, 10));
    return ruler;
}

double ruler_place(const struct ruler *ruler, double value)
{
    value = fmin(fmax(value, ruler->low), ruler->high);
    double share = ruler->log ? log(value / ruler->low) / log(ruler->high / ruler->low)
                              : (value - ruler->low) / (ruler->high - ruler->low);
    return ruler->from_px + share * (ruler->to_px - ruler->from_px);
}

struct figure ruler_label(const struct ruler *ruler, size_t tick)
{
    return ruler->log ? units_format_number(ruler->ticks[tick])
                      : number_format_fixed(ruler->ticks[tick], ruler->decimals);
}
