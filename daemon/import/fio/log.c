#include "daemon/import/fio/log.h"

#include <math.h>
#include <string.h>

#include "daemon/import/formats.h"
#include "proto/units.h"

enum { TIME, VALUE, DIRECTION, BLOCK, COLUMNS };
enum { WRITE = 1, LAST_DIRECTION = 2, MAX_JOBS = 256, MAX_DIGITS = 18 };

/* fio writes no row during a stall; a step this much longer than the window holds one. */
static const double STALL_IN_WINDOWS = 1.75;
/* Old versions give a block size with an average too. No drive is this slow with each request. */
static const double SLOWEST_REQUEST_S = 0.2;
static const double SHORTEST_WINDOW_S = 0.02, WINDOW_JITTER = 0.05, COMMON_SHARE = 0.1;

static double cell_number(const struct grid *grid, size_t row, int column)
{
    return strtod(grid_cell(grid, row, column), NULL);
}

static bool is_log_row(const struct grid *grid, size_t row)
{
    for (int column = 0; column < COLUMNS; column++) {
        const char *text = grid_cell(grid, row, column);
        size_t length = strspn(text, "0123456789");
        if (length == 0 || length > MAX_DIGITS || text[length] != '\0')
            return false;
    }
    return cell_number(grid, row, DIRECTION) <= LAST_DIRECTION;
}

static bool starts_with_digit(const struct grid *grid, size_t row)
{
    return grid->rows[row].cell_count >= 2 && number_fits(grid_cell(grid, row, TIME));
}

/* Under a header the columns are what that says. */
bool fio_log_fits(const struct grid *grid)
{
    int first = grid_find_header(grid, starts_with_digit);
    if (first < 0 || (first > 0 && grid->rows[first - 1].cell_count >= 2))
        return false;
    return is_log_row(grid, (size_t)first);
}

/* With per_job_logs=0 the jobs follow one another in one file. */
static bool starts_again(const struct job_log *log, double at_s)
{
    double first_s = log->rows[0].at_s, last_s = log->rows[log->count - 1].at_s;
    return log->count > 1 && at_s < last_s && at_s - first_s < (last_s - first_s) / 2;
}

bool job_logs_read(const struct grid *grid, struct job_logs *logs, struct error *error)
{
    struct job_log *log = NULL;
    for (size_t row = (size_t)grid_find_header(grid, starts_with_digit); row < grid->row_count;
         row++) {
        int line = grid->rows[row].line;
        if (!is_log_row(grid, row))
            return error_at_line(error, line, "this is not a row of a fio log");
        if (cell_number(grid, row, DIRECTION) != WRITE)
            continue;
        if (cell_number(grid, row, BLOCK) > GIB)
            return error_at_line(error, line, "the fourth cell is not a block size");
        struct log_row own = {cell_number(grid, row, TIME) / 1000, cell_number(grid, row, VALUE),
                              (uint64_t)cell_number(grid, row, BLOCK)};
        if (log == NULL || starts_again(log, own.at_s))
            log = ARRAY_APPEND(logs->items, logs->count);
        if (logs->count > MAX_JOBS)
            return error_at_line(error, line, "the logs may be of %d jobs", MAX_JOBS);
        if (log->count > 0 && own.at_s - log->rows[0].at_s > LONGEST_SERIES_S)
            return error_at_line(error, line, "this is months after the first row");
        *ARRAY_APPEND(log->rows, log->count) = own;
    }
    return true;
}

void job_logs_free(struct job_logs *logs)
{
    for (size_t i = 0; i < logs->count; i++)
        free(logs->items[i].rows);
    free(logs->items);
}

/* Sorted. Rows of the same time are no step. The caller frees them. */
static double *list_steps(const struct job_log *log, size_t *count)
{
    double *steps = memory_new(log->count, sizeof *steps);
    *count = 0;
    for (size_t i = 1; i < log->count; i++)
        if (log->rows[i].at_s > log->rows[i - 1].at_s)
            steps[(*count)++] = log->rows[i].at_s - log->rows[i - 1].at_s;
    if (*count > 0)
        series_median(steps, *count);
    return steps;
}

bool job_log_lists_requests(const struct job_log *log)
{
    if (log->rows[0].block_bytes == 0)
        return false;
    size_t count = 0;
    AUTO_FREE double *steps = list_steps(log, &count);
    bool shares_times = count < log->count / 2;
    return count == 0 || shares_times || steps[count / 2] < SLOWEST_REQUEST_S;
}

static bool is_near(double step_s, double window_s)
{
    return fabs(step_s - window_s) <= WINDOW_JITTER * window_s;
}

static bool is_grid_of(const double *steps, size_t count, double window_s)
{
    size_t whole = 0;
    for (size_t i = 0; i < count; i++) {
        if (is_near(steps[i], window_s))
            return true;
        whole += fabs(remainder(steps[i], window_s)) <= WINDOW_JITTER * window_s;
    }
    return whole == count;
}

/* Most steps may be stalls, so the usual one is only the last resort. The first row comes one
 * window after the start, unless the job began with a stall or a ramp. */
double job_log_window_s(const struct job_log *log, double origin_s)
{
    size_t count = 0;
    AUTO_FREE double *steps = list_steps(log, &count);
    double first_s = log->rows[0].at_s - origin_s;
    if (count == 0)
        return fmax(first_s, SHORTEST_WINDOW_S);
    double usual_s = steps[(count - 1) / 2];
    if (is_near(first_s, usual_s))
        return usual_s;
    if (first_s >= SHORTEST_WINDOW_S && first_s < usual_s && is_grid_of(steps, count, first_s))
        return first_s;
    size_t common = (size_t)fmax(2, COMMON_SHARE * (double)count);
    for (size_t i = 0; i + common <= count && steps[i] < usual_s / STALL_IN_WINDOWS; i++)
        if (steps[i] >= SHORTEST_WINDOW_S && is_near(steps[i + common - 1], steps[i]))
            return steps[i + common / 2];
    return usual_s;
}

/* A row's value is then one request's size over its latency, which says nothing of the drive's
 * speed with others in flight or a pause after it. */
static void follow_requests(const struct job_log *log, double origin_s, struct history *history)
{
    double bytes = 0;
    for (size_t i = 0; i < log->count; i++) {
        bytes += (double)log->rows[i].block_bytes;
        /* Times are cut to the millisecond, so one of 0 still took some. */
        double until_s = fmax(log->rows[i].at_s - origin_s, 1e-3);
        if (until_s > history_end(history).at_s)
            history_extend(history, until_s, 0);
        history->marks[history->count - 1].bytes = bytes;
    }
}

static void follow_stall(struct history *history, double until_s, double window_s)
{
    while (until_s - history_end(history).at_s > STALL_IN_WINDOWS * window_s &&
           history->count <= IMPORT_MAX_SAMPLES)
        history_extend(history, history_end(history).at_s + window_s, 0);
    history_extend(history, until_s, 0);
}

bool job_log_follow(const struct job_log *log, double origin_s, double scale,
                    struct history *history, struct error *error)
{
    if (job_log_lists_requests(log)) {
        follow_requests(log, origin_s, history);
        return true;
    }
    double window_s = job_log_window_s(log, origin_s);
    for (size_t i = 0; i < log->count; i++) {
        double at_s = log->rows[i].at_s - origin_s, bytes_per_s = log->rows[i].value * scale;
        if (bytes_per_s > FASTEST_BYTES_PER_S)
            return error_set(error, ERROR_INVALID, "%.0f, at %.0f ms, is not a drive's speed",
                             log->rows[i].value, 1000 * log->rows[i].at_s);
        if (at_s - history_end(history).at_s > STALL_IN_WINDOWS * window_s)
            follow_stall(history, at_s - window_s, window_s);
        if (history->count > IMPORT_MAX_SAMPLES)
            return error_set(error, ERROR_TOO_LARGE, "a series may have %d samples",
                             IMPORT_MAX_SAMPLES);
        history_extend(history, at_s, bytes_per_s);
    }
    return true;
}
