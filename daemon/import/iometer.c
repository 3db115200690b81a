/* Iometer's results.csv. Each test has its access specifications, a header, a row ALL with the
 * totals, and rows for its managers, workers and disks. */
#include <math.h>
#include <string.h>
#include <strings.h>

#include "daemon/import/formats.h"
#include "proto/text.h"
#include "proto/units.h"

enum { MAX_TESTS = 5000 };

enum column {
    NAME,
    WORKERS,
    DISKS,
    IOPS,
    LATENCY_MS,
    WORST_LATENCY_MS,
    ERRORS,
    READ_BYTES,
    WRITE_BYTES,
    DEPTH,
    COLUMNS
};

static const char *const column_names[COLUMNS] = {
    "accessspecificationname", "workers", "disks",     "iops",         "averageresponsetime",
    "maximumresponsetime",     "errors",  "bytesread", "byteswritten", "queuedepth"};

struct test {
    const struct grid *grid;
    size_t specifications, header, totals, end; /* rows */
    int columns[COLUMNS];
    double figures[COLUMNS], bytes_per_s; /* NaN if the file lacks one */
};

/* A line of an access specification. */
struct access {
    double block_bytes, percent, read_percent, random_percent;
};

static bool begins_with(const struct grid *grid, size_t row, const char *name)
{
    return text_equal(grid_heading(grid, row, 0).name, name);
}

static bool is_header(const struct grid *grid, size_t row)
{
    return begins_with(grid, row, "targettype") && grid->rows[row].cell_count > 3;
}

bool iometer_fits(const struct grid *grid)
{
    /* The first test's specifications stand above its header. */
    for (size_t row = 0; row < grid->row_count && row < MAX_TESTS; row++)
        if (is_header(grid, row))
            return true;
    return false;
}

static int find_column(const struct test *test, const char *name)
{
    const char *const names[] = {name, NULL};
    return grid_find_column(test->grid, test->header, names);
}

/* Before "MBps (Decimal)" there was only MBps, which is binary. */
static bool read_speed(struct test *test, struct error *error)
{
    const struct grid *grid = test->grid;
    int found = find_column(test, "mibps");
    double scale = MIB;
    for (int column = 0; (size_t)column < grid->rows[test->header].cell_count; column++) {
        struct heading heading = grid_heading(grid, test->header, column);
        if (text_equal(heading.name, "mbps")) {
            found = column;
            scale = strcasecmp(heading.unit, "decimal") == 0 ? 1e6 : MIB;
        }
    }
    if (!grid_number(grid, test->totals, found, "MBps", &test->bytes_per_s, error))
        return false;
    test->bytes_per_s *= scale;
    return true;
}

static bool read_figures(struct test *test, struct error *error)
{
    const struct grid *grid = test->grid;
    if (!grid_check_width(grid, test->header, test->totals, error))
        return false;
    for (int i = 0; i < COLUMNS; i++) {
        test->columns[i] = find_column(test, column_names[i]);
        const char *heading = grid_cell(grid, test->header, test->columns[i]);
        if (i != NAME &&
            !grid_number(grid, test->totals, test->columns[i], heading, &test->figures[i], error))
            return false;
    }
    if (!(test->figures[IOPS] >= 0))
        return error_at_line(error, grid->rows[test->totals].line, "this test has no IOps");
    return read_speed(test, error);
}

static uint64_t count_of(double figure)
{
    return figure >= 1 && figure <= GIB ? (uint64_t)llround(figure) : 0;
}

/* What all its rows of a type have in a column. NULL if they differ, and "" if there are none. */
static const char *shared_cell(const struct test *test, const char *type, int column)
{
    const char *shared = "";
    for (size_t row = test->totals + 1; row < test->end; row++) {
        const char *cell = grid_cell(test->grid, row, column);
        if (!begins_with(test->grid, row, type) || cell[0] == '\0')
            continue;
        if (shared[0] != '\0' && !text_equal(shared, cell))
            return NULL;
        shared = cell;
    }
    return shared;
}

static uint64_t depth_of(const struct test *test)
{
    const char *depth = shared_cell(test, "worker", test->columns[DEPTH]);
    if (depth == NULL)
        return 0;
    return count_of(depth[0] != '\0' ? strtod(depth, NULL) : test->figures[DEPTH]);
}

static bool read_access(const struct grid *grid, size_t row, struct access *access,
                        struct error *error)
{
    double *figures[] = {&access->block_bytes, &access->percent, &access->read_percent,
                         &access->random_percent};
    for (int i = 0; (size_t)i < COUNT_OF(figures); i++) {
        if (!grid_number(grid, row, i, "access specification", figures[i], error))
            return false;
        if (!(*figures[i] >= 0 && *figures[i] <= (i == 0 ? (double)GIB : 100)))
            return error_at_line(error, grid->rows[row].line,
                                 "this is not a size followed by three shares");
    }
    return true;
}

/* The lines of all the test's specifications, as a list, and the last of them. */
static bool read_accesses(const struct test *test, json_t *lines, struct access *last,
                          struct error *error)
{
    bool is_in_list = false;
    for (size_t row = test->specifications; row < test->header; row++) {
        const struct grid *grid = test->grid;
        if (!is_in_list || !number_fits(grid_cell(grid, row, 0))) {
            is_in_list = begins_with(grid, row, "size");
            continue;
        }
        if (!read_access(grid, row, last, error))
            return false;
        json_array_append_new(lines, json_pack("[f, f, f, f]", last->block_bytes, last->percent,
                                               last->read_percent, last->random_percent));
    }
    return true;
}

static json_t *add_result(json_t *drive, const struct test *test, struct error *error)
{
    json_auto_t *lines = json_array();
    struct access access = {0};
    if (!read_accesses(test, lines, &access, error))
        return NULL;
    bool is_single = json_array_size(lines) == 1;
    struct load_point point = {.random = access.random_percent == 100,
                               .read_percent = (uint64_t)access.read_percent,
                               .block_bytes = is_single ? count_of(access.block_bytes) : 0,
                               .depth = depth_of(test),
                               .threads =
                                   count_of(fmax(test->figures[DISKS], test->figures[WORKERS]))};
    json_t *definition = json_pack("{s:s}", "source", "Iometer");
    const char *name = grid_cell(test->grid, test->totals, test->columns[NAME]);
    bool is_plain = is_single && (point.random || access.random_percent == 0);
    if (!is_plain && json_array_size(lines) > 0)
        json_object_set(definition, "accesses", lines);
    json_t *result = is_plain ? import_io_result(drive, &point, definition)
                              : import_named_result(drive, name, &point, definition);
    import_detail(result, "iometer_specification", name);
    if (json_array_size(lines) == 0)
        json_add_remark(
            import_flags(result), "unknown-load",
            "Its load cannot be told: the file names its access specification, but does "
            "not hold it.");
    if (isnan(test->bytes_per_s) && point.block_bytes > 0)
        import_metric(result, "bytes_per_s", test->figures[IOPS] * (double)point.block_bytes);
    import_check_figures(result, test->figures[IOPS], 0.1, test->bytes_per_s, point.block_bytes);
    return result;
}

static bool read_test(json_t *drive, struct test *test, struct error *error)
{
    enum { TARGET_NAME = 1 };
    if (!read_figures(test, error))
        return false;
    json_t *result = add_result(drive, test, error);
    if (result == NULL)
        return false;
    if (shared_cell(test, "disk", TARGET_NAME) == NULL ||
        shared_cell(test, "manager", TARGET_NAME) == NULL)
        json_add_remark(import_flags(result), "several-drives",
                        "Iometer ran on several disks or machines, and this is their sum.");
    if (test->figures[ERRORS] > 0)
        import_fail(result, "Iometer counted %.0f errors", test->figures[ERRORS]);
    else if (test->figures[IOPS] == 0)
        json_set_text(result, "skipped", "this Iometer test made no requests");
    import_metric(result, "iops", test->figures[IOPS]);
    import_metric(result, "bytes_per_s", test->bytes_per_s);
    import_metric(result, "read_bytes", test->figures[READ_BYTES]);
    import_metric(result, "write_bytes", test->figures[WRITE_BYTES]);
    import_metric(result, "latency_mean_ns", test->figures[LATENCY_MS] * 1e6);
    import_metric(result, "latency_max_ns", test->figures[WORST_LATENCY_MS] * 1e6);
    return true;
}

static bool ends_test(const struct grid *grid, size_t row)
{
    return is_header(grid, row) || begins_with(grid, row, "all") ||
           begins_with(grid, row, "accessspecifications");
}

bool iometer_read(const struct grid *grid, const struct import_options *options,
                  struct import *import, struct error *error)
{
    import->format = "iometer";
    json_t *drive = import_drive(import, options->model, "", 0, error);
    if (drive == NULL)
        return false;
    struct test test = {.grid = grid};
    size_t count = 0, specifications = 0;
    bool has_header = false;
    for (size_t row = 0; row < grid->row_count; row++) {
        if (begins_with(grid, row, "accessspecifications"))
            specifications = row;
        if (is_header(grid, row)) {
            /* Cycling through depths or workers repeats the header under the same specifications.
             */
            test.specifications = specifications;
            test.header = row;
            has_header = true;
        }
        if (!has_header || !begins_with(grid, row, "all"))
            continue;
        if (++count > MAX_TESTS)
            return error_at_line(error, grid->rows[row].line, "a file may hold %d tests",
                                 MAX_TESTS);
        test.totals = row;
        for (test.end = row + 1; test.end < grid->row_count && !ends_test(grid, test.end);)
            test.end++;
        if (!read_test(drive, &test, error))
            return false;
        /* Rows gathered under one header are of other specifications than the first. */
        test.specifications = test.header;
    }
    if (count == 0)
        return error_set(error, ERROR_INVALID,
                         "these are Iometer's results, but no row ALL gives a test's totals");
    return true;
}
