#include "daemon/import/series/history.h"

#include <math.h>

#include "daemon/import/build.h"
#include "proto/clock.h"
#include "proto/text.h"
#include "proto/units.h"

static const double SHORTEST_STEP_S = 1e-6;

/* What a kind of series may hold. */
struct bounds {
    const char *kind, *title;
    uint64_t usual_block_bytes;
    /* An idle drive still takes a trickle from its file system: at most this, and this share of
     * the series' best. Random writes at their worst are not much faster. */
    double idle_bytes_per_s, idle_share;
    double usual_capacities, most_capacities;
};

static const struct bounds all_bounds[] = {
    {"linear-write", "Linear write", MIB, 4e6, 0.01, 1.1, 10},
    {"degradation", "Degradation", 4 * KIB, 1e5, 0.001, 30, 200},
};

/* A single sample in idle time may be this many times the trickle. */
static const double IDLE_BURST = 10;

static const struct bounds *bounds_of(const char *kind)
{
    for (size_t i = 0; i < COUNT_OF(all_bounds); i++)
        if (text_equal(kind, all_bounds[i].kind))
            return &all_bounds[i];
    return NULL;
}

/* Place 0 is the start, and `count` the end. */
static struct history_mark mark_at(const struct history *history, size_t place)
{
    return place > 0 ? history->marks[place - 1] : (struct history_mark){0};
}

struct history_mark history_end(const struct history *history)
{
    return mark_at(history, history->count);
}

void history_extend(struct history *history, double until_s, double bytes_per_s)
{
    struct history_mark end = history_end(history);
    if (until_s - end.at_s < SHORTEST_STEP_S)
        return;
    *ARRAY_APPEND(history->marks, history->count) =
        (struct history_mark){until_s, end.bytes + bytes_per_s * (until_s - end.at_s)};
}

static double speed_between(const struct history *history, size_t from, size_t to)
{
    struct history_mark start = mark_at(history, from), end = mark_at(history, to);
    return (end.bytes - start.bytes) / (end.at_s - start.at_s);
}

static void add_part(const struct history *part, struct history *sum)
{
    size_t place = 0;
    for (size_t i = 0; i < sum->count; i++) {
        while (place < part->count && part->marks[place].at_s <= sum->marks[i].at_s)
            place++;
        struct history_mark before = mark_at(part, place);
        double speed = place < part->count ? speed_between(part, place, place + 1) : 0;
        sum->marks[i].bytes += before.bytes + speed * (sum->marks[i].at_s - before.at_s);
    }
}

void history_add_up(const struct history *parts, size_t count, double step_s, struct history *sum)
{
    double end_s = 0;
    for (size_t i = 0; i < count; i++)
        end_s = fmax(end_s, history_end(&parts[i]).at_s);
    step_s = fmax(step_s, end_s / IMPORT_MAX_SAMPLES);
    size_t steps = (size_t)fmax(1, round(end_s / step_s));
    for (size_t i = 1; i <= steps; i++)
        history_extend(sum, i < steps ? (double)i * step_s : end_s, 0);
    for (size_t i = 0; i < count; i++)
        add_part(&parts[i], sum);
}

void history_free(struct history *history)
{
    free(history->marks);
}

static int compare_doubles(const void *left, const void *right)
{
    double one = *(const double *)left, other = *(const double *)right;
    return (one > other) - (one < other);
}

double series_median(double *values, size_t count)
{
    qsort(values, count, sizeof *values, compare_doubles);
    return values[(count - 1) / 2];
}

json_t *series_begin(const struct import_options *options, struct import *import,
                     struct error *error)
{
    const struct bounds *bounds = bounds_of(options->kind);
    if (bounds == NULL) {
        error_write(error, ERROR_INVALID,
                    "this is a time series: give its kind, linear-write or degradation, and the "
                    "drive's capacity");
        return NULL;
    }
    if (options->capacity_bytes == 0) {
        error_write(error, ERROR_INVALID, "a series needs the drive's capacity, such as 500GB");
        return NULL;
    }
    json_t *drive = import_drive(import, options->model, "", 0, error);
    if (drive == NULL)
        return NULL;
    return import_result(drive, bounds->kind, bounds->kind, bounds->title, json_object(),
                         json_pack("{s:s}", "source", "series"));
}

bool series_told_unit(const struct import_options *options, const struct known_unit **unit,
                      struct error *error)
{
    *unit = options->unit != NULL ? unit_find(options->unit) : NULL;
    if (options->unit != NULL && (*unit == NULL || (*unit)->quantity > QUANTITY_IOPS))
        return error_set(error, ERROR_INVALID,
                         "unit: \"%.40s\" is not one of speed, such as MB/s, MiB/s, KiB/s or IOPS",
                         options->unit);
    return true;
}

uint64_t series_choose_block(const struct import_options *options, const struct known_unit *unit,
                             uint64_t logged_bytes, json_t *result)
{
    if (options->block_bytes != 0)
        return options->block_bytes;
    if (logged_bytes != 0)
        return logged_bytes;
    if (unit->quantity == QUANTITY_SPEED && !text_equal(options->kind, "degradation"))
        return 0;
    uint64_t usual_bytes = bounds_of(options->kind)->usual_block_bytes;
    json_add_remark(
        import_flags(result), "assumed-block",
        "The file gives no block size, so IOPS and bytes were converted at this test's %s.",
        units_format_size((double)usual_bytes, UNITS_BINARY).text);
    return usual_bytes;
}

bool import_check_volume(const char *kind, double written_bytes, uint64_t capacity_bytes,
                         json_t *flags, struct error *error)
{
    const struct bounds *bounds = bounds_of(kind);
    double times = written_bytes / (double)capacity_bytes;
    if (bounds == NULL || times <= bounds->usual_capacities)
        return true;
    AUTO_FREE char *doubt = text_format(
        "writes %s, %s times the capacity of %s",
        units_format_size(written_bytes, UNITS_DECIMAL).text, units_format_number(times).text,
        units_format_size((double)capacity_bytes, UNITS_DECIMAL).text);
    if (times > bounds->most_capacities)
        return error_set(error, ERROR_INVALID,
                         "the series %s: check the capacity, and the units of time and speed",
                         doubt);
    json_add_remark(flags, IMPORT_VOLUME_FLAG, "It %s, so that or a unit may be wrong.", doubt);
    return true;
}

static double idle_speed(const struct history *history, const struct bounds *bounds)
{
    double best = 0;
    for (size_t i = 0; i < history->count; i++)
        best = fmax(best, speed_between(history, i, i + 1));
    return fmin(bounds->idle_bytes_per_s, bounds->idle_share * best);
}

/* The place farthest from one end up to which the drive was idle. */
static size_t skip_idle(const struct history *history, size_t edge, double idle_bytes_per_s)
{
    size_t found = edge;
    for (size_t count = 1; count < history->count; count++) {
        size_t place = edge == 0 ? count : edge - count;
        double speed = speed_between(history, edge == 0 ? place - 1 : place + 1, place);
        if (speed > IDLE_BURST * idle_bytes_per_s)
            break;
        if (speed <= idle_bytes_per_s && speed_between(history, edge, place) <= idle_bytes_per_s)
            found = place;
    }
    return found;
}

static void make_samples(const struct history *history, size_t from, size_t to,
                         uint64_t block_bytes, struct series *series)
{
    uint64_t start_ns = 0;
    for (size_t place = from + 1; place <= to; place++) {
        struct history_mark end = mark_at(history, place);
        struct sample *sample = ARRAY_APPEND(series->items, series->count);
        sample->end_ns = (uint64_t)llround((end.at_s - mark_at(history, from).at_s) * NS_PER_S);
        sample->interval_ns = sample->end_ns - start_ns;
        sample->write_bytes =
            (uint64_t)fmax(0, round(end.bytes - mark_at(history, place - 1).bytes));
        if (block_bytes > 0)
            sample->write_ios = (sample->write_bytes + block_bytes / 2) / block_bytes;
        start_ns = sample->end_ns;
    }
}

bool series_finish(const struct history *history, uint64_t block_bytes,
                   const struct import_options *options, json_t *result, struct import *import,
                   struct error *error)
{
    struct history_mark end = history_end(history);
    if (history->count > IMPORT_MAX_SAMPLES)
        return error_set(error, ERROR_TOO_LARGE, "a series may have %d samples",
                         IMPORT_MAX_SAMPLES);
    if (!(end.bytes > 0))
        return error_set(error, ERROR_INVALID, "nothing is written in this series");
    if (end.at_s > 2 * LONGEST_SERIES_S || end.bytes > 1e18)
        return error_set(error, ERROR_INVALID,
                         "the series lasts for months: check the units of time and speed");
    if (!import_check_volume(options->kind, end.bytes, options->capacity_bytes,
                             import_flags(result), error))
        return false;
    double idle_bytes_per_s = idle_speed(history, bounds_of(options->kind));
    size_t from = skip_idle(history, 0, idle_bytes_per_s);
    size_t to = skip_idle(history, history->count, idle_bytes_per_s);
    if (from > 0)
        import_note(import, "The idle %s before the writes were left out.",
                    units_format_duration(mark_at(history, from).at_s * NS_PER_S).text);
    if (to < history->count)
        json_add_remark(
            import_flags(result), "idle-tail",
            "Next to nothing is written in its last %s, which were left out as idle "
            "time, but may have been a stall.",
            units_format_duration((end.at_s - mark_at(history, to).at_s) * NS_PER_S).text);
    make_samples(history, from, to, block_bytes, &import->series);
    return true;
}
