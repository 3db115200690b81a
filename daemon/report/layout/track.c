#include "daemon/report/layout/track.h"

#include <math.h>

#include "proto/clock.h"
#include "proto/text.h"

#define SMOOTHING_NS (30 * NS_PER_S)

static double volume_divisor(enum unit_system units)
{
    return units == UNITS_BINARY ? GIB : 1e9;
}

struct axis track_x_axis(enum abscissa abscissa, enum unit_system units)
{
    if (abscissa == BY_VOLUME)
        return (struct axis){"Volume written", units == UNITS_BINARY ? "GiB" : "GB"};
    return (struct axis){abscissa == BY_TIME ? "Time" : "Time since the TRIM", "s"};
}

struct axis track_y_axis(enum quantity quantity, enum unit_system units)
{
    switch (quantity) {
    case QUANTITY_SPEED:
    case QUANTITY_READ_SPEED:
    case QUANTITY_WRITE_SPEED:
        return (struct axis){"Speed", units == UNITS_BINARY ? "MiB/s" : "MB/s"};
    case QUANTITY_IOPS:
    case QUANTITY_SMOOTH_IOPS:
        return (struct axis){"IOPS", "IOPS"};
    case QUANTITY_TEMPERATURE:
        return (struct axis){"Temperature", "°C"};
    default:
        return (struct axis){"Latency", "µs", .log = true};
    }
}

const char *quantity_label(enum quantity quantity)
{
    static const char *const labels[] = {
        [QUANTITY_SPEED] = "Speed",
        [QUANTITY_READ_SPEED] = "Reads",
        [QUANTITY_WRITE_SPEED] = "Writes",
        [QUANTITY_IOPS] = "Samples",
        [QUANTITY_SMOOTH_IOPS] = "30-second mean",
        [QUANTITY_LATENCY] = "Mean latency",
        [QUANTITY_P99_LATENCY] = "99th percentile",
        [QUANTITY_MAX_LATENCY] = "Maximum latency",
        [QUANTITY_TEMPERATURE] = "Temperature",
    };
    return labels[quantity];
}

static double microseconds(uint64_t ns)
{
    return ns > 0 ? (double)ns / 1e3 : NAN;
}

static double speed_of(uint64_t bytes, const struct sample *sample, enum unit_system units)
{
    if (sample->interval_ns == 0)
        return NAN;
    return (double)bytes * NS_PER_S / (double)sample->interval_ns /
           (units == UNITS_BINARY ? MIB : 1e6);
}

static double measure(const struct sample *sample, enum quantity quantity, enum unit_system units)
{
    switch (quantity) {
    case QUANTITY_SPEED:
        return speed_of(sample->read_bytes + sample->write_bytes, sample, units);
    case QUANTITY_READ_SPEED:
        return speed_of(sample->read_bytes, sample, units);
    case QUANTITY_WRITE_SPEED:
        return speed_of(sample->write_bytes, sample, units);
    case QUANTITY_LATENCY:
        return sample->latency_sum_ns > 0 ? sample_latency_mean_ns(sample) / 1e3 : NAN;
    case QUANTITY_P99_LATENCY:
        return microseconds(sample->latency_p99_ns);
    case QUANTITY_MAX_LATENCY:
        return microseconds(sample->latency_max_ns);
    case QUANTITY_TEMPERATURE:
        return sample_temperature_c(sample);
    default:
        return sample_iops(sample);
    }
}

/* The samples around one, which moves only forward. */
struct window {
    size_t from, to;
    uint64_t ios, ns;
};

static double smooth_iops(struct window *window, const struct series *series, size_t middle)
{
    const struct sample *samples = series->items;
    uint64_t now_ns = samples[middle].end_ns;
    for (; window->to < series->count && samples[window->to].end_ns <= now_ns + SMOOTHING_NS / 2;
         window->to++) {
        window->ios += samples[window->to].read_ios + samples[window->to].write_ios;
        window->ns += samples[window->to].interval_ns;
    }
    for (; samples[window->from].end_ns + SMOOTHING_NS / 2 <= now_ns; window->from++) {
        window->ios -= samples[window->from].read_ios + samples[window->from].write_ios;
        window->ns -= samples[window->from].interval_ns;
    }
    return window->ns > 0 ? (double)window->ios * NS_PER_S / (double)window->ns : NAN;
}

static double step_seconds(const struct step_record *step)
{
    size_t count = step->samples.count;
    return count > 0 ? (double)step->samples.items[count - 1].end_ns / NS_PER_S : 0;
}

static double start_seconds(const struct track *track)
{
    if (track->abscissa != BY_TIME_SINCE_TRIM)
        return 0;
    const struct step_load *load = step_load(&track->steps[0].step);
    uint64_t trim_ns = load != NULL ? load->disturbance.after_ns : 0;
    step_report_find_event(&track->steps[0].report, "trim-start", &trim_ns);
    return -(double)trim_ns / NS_PER_S;
}

/* A step may end in a sliver of an interval, whose few requests would show as a spike or a dip. */
static size_t count_drawn(const struct series *series)
{
    size_t count = series->count;
    bool sliver = count > 1 && series->extremes == NULL &&
                  series->items[count - 1].interval_ns < series->items[count - 2].interval_ns / 2;
    return count - sliver;
}

static bool is_partial(const struct track *track)
{
    return track->range.given || track->limit_bytes > 0;
}

bool track_wants_detail(const struct track *track)
{
    for (size_t i = 0; i < track->step_count; i++)
        if (track->steps[i].samples.extremes != NULL)
            return is_partial(track);
    return false;
}

/* What is drawn, from the start of the first step. */
static struct detail find_drawn_part(const struct track *track)
{
    struct detail part = {.by_volume = track->abscissa == BY_VOLUME, .to = INFINITY};
    double unit = part.by_volume ? volume_divisor(track->units) : NS_PER_S;
    if (track->range.given) {
        part.from = (track->range.from - start_seconds(track)) * unit;
        part.to = (track->range.to - start_seconds(track)) * unit;
    }
    if (track->limit_bytes > 0)
        part.to = fmin(part.to, track->limit_bytes);
    part.from = fmin(part.from, part.to);
    return part;
}

static double step_length(const struct step_record *step, bool by_volume)
{
    if (!by_volume)
        return step_seconds(step) * NS_PER_S;
    double bytes = 0;
    for (size_t i = 0; i < step->samples.count; i++)
        bytes += (double)step->samples.items[i].write_bytes;
    return bytes;
}

bool track_load_detail(const struct track *track, const struct sample_source *source,
                       struct error *error)
{
    AUTO_FREE struct detail *parts = memory_new(track->step_count, sizeof *parts);
    AUTO_FREE bool *wanted = memory_new(track->step_count, sizeof *wanted);
    struct detail part = find_drawn_part(track);
    size_t count = 0;
    for (size_t i = 0; i < track->step_count; i++) {
        double length = step_length(&track->steps[i], part.by_volume);
        bool has_begun = part.to >= 0 || i == 0;
        bool goes_on = part.from <= length || i + 1 == track->step_count;
        wanted[i] = has_begun && goes_on && track->steps[i].samples.extremes != NULL;
        count += wanted[i];
        parts[i] = part;
        part.from -= length;
        part.to -= length;
    }
    for (size_t i = 0; i < track->step_count; i++) {
        parts[i].steps = count;
        if (wanted[i] && !source->load_detail(source->context, &track->steps[i], parts[i], error))
            return false;
    }
    return true;
}

struct points {
    double *x, *y;
    size_t count;
};

static void add_point(struct points *points, double x, double y)
{
    points->x[points->count] = x;
    points->y[points->count++] = y;
}

/* False for a quantity of which a merged sample has only one value. */
static bool find_bounds(const struct extremes *extremes, enum quantity quantity,
                        enum unit_system units, struct low_high *bounds, double *divisor)
{
    *divisor = 1;
    if (quantity == QUANTITY_SPEED) {
        *bounds = extremes->bytes_per_s;
        *divisor = units == UNITS_BINARY ? MIB : 1e6;
    } else if (quantity == QUANTITY_LATENCY) {
        *bounds = extremes->latency_mean_ns;
        *divisor = 1e3;
    } else if (quantity == QUANTITY_IOPS) {
        *bounds = extremes->iops;
    } else if (quantity == QUANTITY_TEMPERATURE) {
        *bounds = extremes->temperature_c;
    } else {
        return false;
    }
    return true;
}

/* Which came first is not known, so the line goes on from where it is. */
static void add_both(struct points *points, double x, double lowest, double highest)
{
    double last = points->count > 0 ? points->y[points->count - 1] : NAN;
    bool falls = fabs(last - highest) < fabs(last - lowest);
    add_point(points, x, falls ? highest : lowest);
    if (lowest < highest)
        add_point(points, x, falls ? lowest : highest);
}

static void add_sample(const struct track *track, const struct series *series, size_t at,
                       enum quantity quantity, double x, struct points *points)
{
    struct low_high bounds;
    double divisor = 1;
    double y = measure(&series->items[at], quantity, track->units);
    /* Sensors are read less often than samples are taken, which leaves no gap. */
    if (quantity == QUANTITY_TEMPERATURE && isnan(y))
        return;
    if (series->extremes == NULL ||
        !find_bounds(&series->extremes[at], quantity, track->units, &bounds, &divisor))
        add_point(points, x, y);
    else if (!isnan(bounds.lowest) || isnan(y))
        add_both(points, x, bounds.lowest / divisor, bounds.highest / divisor);
}

static void set_points(const struct track *track, const struct points *points, struct chart *chart,
                       struct plot *plot)
{
    size_t first = 0, end = points->count;
    while (track->range.given && first + 1 < end && points->x[first + 1] < track->range.from)
        first++;
    while (track->range.given && end > first + 1 && points->x[end - 2] > track->range.to)
        end--;
    plot_set_thinned(chart, plot, points->x + first, points->y + first, end - first);
}

void track_draw(const struct track *track, enum quantity quantity, struct chart *chart,
                struct plot *plot)
{
    size_t room = 0;
    for (size_t i = 0; i < track->step_count; i++)
        room += 2 * track->steps[i].samples.count;
    AUTO_FREE double *xs = memory_new(room, sizeof *xs);
    AUTO_FREE double *ys = memory_new(room, sizeof *ys);
    struct points points = {xs, ys};
    double seconds = start_seconds(track), bytes = 0;
    for (size_t i = 0; i < track->step_count; i++) {
        const struct series *series = &track->steps[i].samples;
        struct window window = {0};
        for (size_t at = 0, drawn = count_drawn(series); at < drawn; at++) {
            const struct sample *sample = &series->items[at];
            bytes += (double)sample->write_bytes;
            if (track->limit_bytes > 0 && bytes > track->limit_bytes)
                break;
            double x = track->abscissa == BY_VOLUME ? bytes / volume_divisor(track->units)
                                                    : seconds + (double)sample->end_ns / NS_PER_S;
            if (quantity == QUANTITY_SMOOTH_IOPS)
                add_point(&points, x, smooth_iops(&window, series, at));
            else
                add_sample(track, series, at, quantity, x, &points);
        }
        seconds += step_seconds(&track->steps[i]);
    }
    set_points(track, &points, chart, plot);
}

static void add_band(const struct track *track, struct chart *chart, const char *title, double from,
                     double to)
{
    if (track->range.given && !isnan(from + to)) {
        from = fmax(from, track->range.from);
        to = fmin(to, track->range.to);
    }
    chart_add_band(chart, title, from, to);
}

/* NaN for a place in another step. */
static double locate(const struct track *track, const char *step, int64_t ms, int64_t bytes)
{
    if (!text_equal(step, track->steps[0].step.name))
        return NAN;
    if (track->abscissa == BY_VOLUME)
        return (double)bytes / volume_divisor(track->units);
    return start_seconds(track) + (double)ms / 1e3;
}

void track_annotate(const struct track *track, const struct outcome *outcome, struct chart *chart)
{
    for (size_t i = 0; i < outcome->phase_count; i++) {
        const struct step_phase *phase = &outcome->phases[i];
        add_band(track, chart, phase->title,
                 locate(track, phase->step, phase->from_ms, phase->from_bytes),
                 locate(track, phase->step, phase->to_ms, phase->to_bytes));
    }
    for (size_t i = 0; i < outcome->moment_count; i++) {
        const struct moment *moment = &outcome->moments[i];
        double x = locate(track, moment->step, moment->t_ms, moment->bytes);
        if (!track->range.given || (x >= track->range.from && x <= track->range.to))
            chart_add_mark(chart, moment->title, x);
    }
}

void track_name_steps(const struct track *track, struct chart *chart)
{
    double seconds = 0;
    for (size_t i = 0; track->step_count > 1 && i < track->step_count; i++) {
        double end = seconds + step_seconds(&track->steps[i]);
        add_band(track, chart, track->steps[i].step.name, seconds, end);
        seconds = end;
    }
}
