/* A table of figures from other benchmarks: drive, test, value, unit. */
#include <math.h>
#include <string.h>
#include <strings.h>

#include "daemon/import/formats.h"
#include "daemon/import/letters.h"
#include "proto/text.h"

enum { MAX_ROWS = 20000, MAX_TESTS = 500, MAX_NAME_BYTES = 200 };

static const char *const test_names[] = {"test", "benchmark", NULL};
static const char *const value_names[] = {"value", "result", "score", NULL};
static const char *const unit_names[] = {"unit", "units", NULL};
static const char *const better_names[] = {"better", NULL};

struct sheet {
    const struct grid *grid;
    size_t header;
    int drive, serial, test, value, unit, better;
    json_t *spellings; /* of each test, as it first stood, by its lower case */
};

static bool is_header(const struct grid *grid, size_t row)
{
    return (grid_find_column(grid, row, test_names) >= 0) +
               (grid_find_column(grid, row, value_names) >= 0) +
               (grid_find_column(grid, row, unit_names) >= 0) >=
           2;
}

bool outside_results_fit(const struct grid *grid)
{
    return grid_find_header(grid, is_header) >= 0;
}

static const char *spell_test(const struct sheet *sheet, const char *test)
{
    AUTO_FREE char *lower = letters_lower(test);
    if (json_object_get(sheet->spellings, lower) == NULL)
        json_set_text(sheet->spellings, lower, test);
    return json_get_text(sheet->spellings, lower);
}

/* A figure in a unit that is not known is shown, but not ranked. */
static json_t *read_point(const struct sheet *sheet, size_t row, struct error *error)
{
    const char *written = grid_cell(sheet->grid, row, sheet->unit);
    const char *better = grid_cell(sheet->grid, row, sheet->better);
    const struct known_unit *unit = unit_find(written);
    bool lower = strcasecmp(better, "lower") == 0;
    if (better[0] != '\0' && !lower && strcasecmp(better, "higher") != 0) {
        error_at_line(error, sheet->grid->rows[row].line,
                      "better: \"%.60s\" is neither higher nor lower", better);
        return NULL;
    }
    if (better[0] == '\0' && unit != NULL)
        lower = unit->quantity == QUANTITY_TIME;
    bool ranked = better[0] != '\0' || (unit != NULL && unit->quantity != QUANTITY_SIZE);
    return json_pack("{s:s, s:s?}", "unit", unit != NULL ? unit->name : written, "better",
                     !ranked ? NULL
                     : lower ? "lower"
                             : "higher");
}

static bool check_new(const json_t *drive, const char *test, const json_t *point, int line,
                      struct error *error)
{
    size_t index;
    const json_t *trial;
    json_array_foreach (json_object_get(drive, "trials"), index, trial) {
        const json_t *result = json_array_get(json_object_get(trial, "results"), 0);
        if (text_equal(json_get_text(trial, "test"), test) &&
            json_equal(json_object_get(result, "point"), point))
            return error_at_line(error, line, "%s has a second figure for \"%s\"",
                                 json_get_text(drive, "model"), test);
    }
    return true;
}

static bool read_row(const struct sheet *sheet, size_t row, const char *model,
                     struct import *import, struct error *error)
{
    const struct grid *grid = sheet->grid;
    int line = grid->rows[row].line;
    double value = NAN;
    if (!grid_check_width(grid, sheet->header, row, error))
        return false;
    if (!grid_number(grid, row, sheet->value, "value", &value, error))
        return false;
    const char *test = grid_cell(grid, row, sheet->test);
    if (test[0] == '\0' || strlen(test) > MAX_NAME_BYTES)
        return error_at_line(error, line, "the test needs a name of 1 to %d bytes", MAX_NAME_BYTES);
    test = spell_test(sheet, test);
    if (json_object_size(sheet->spellings) > MAX_TESTS)
        return error_at_line(error, line, "a file may name %d tests", MAX_TESTS);
    const char *serial = grid_cell(grid, row, sheet->serial);
    json_t *drive = sheet->drive >= 0 ? import_drive(import, grid_cell(grid, row, sheet->drive),
                                                     serial, line, error)
                                      : import_drive(import, model, "", 0, error);
    json_auto_t *point = drive != NULL ? read_point(sheet, row, error) : NULL;
    if (point == NULL)
        return false;
    if (!check_new(drive, test, point, line, error))
        return false;
    json_t *result = import_result(drive, test, "external", test, TAKE(point),
                                   json_pack("{s:s}", "source", "table"));
    if (isnan(value))
        json_set_text(result, "skipped", "the imported table states no figure");
    import_metric(result, "value", value);
    return true;
}

bool outside_results_read(const struct grid *grid, const struct import_options *options,
                          struct import *import, struct error *error)
{
    size_t header = (size_t)grid_find_header(grid, is_header);
    json_auto_t *spellings = json_object();
    struct sheet sheet = {.grid = grid,
                          .header = header,
                          .drive = grid_find_column(grid, header, drive_column_names),
                          .serial = grid_find_column(grid, header, serial_column_names),
                          .test = grid_find_column(grid, header, test_names),
                          .value = grid_find_column(grid, header, value_names),
                          .unit = grid_find_column(grid, header, unit_names),
                          .better = grid_find_column(grid, header, better_names),
                          .spellings = spellings};
    int line = grid->rows[header].line;
    import->format = "outside-results";
    if (sheet.test < 0 || sheet.value < 0 || sheet.unit < 0)
        return error_at_line(error, line, "the column \"%s\" is missing",
                             sheet.test < 0    ? "test"
                             : sheet.value < 0 ? "value"
                                               : "unit");
    if (header + 1 == grid->row_count || grid->row_count > MAX_ROWS)
        return error_at_line(error, line, "this header must be followed by 1 to %d rows", MAX_ROWS);
    for (size_t row = header + 1; row < grid->row_count; row++)
        if (!read_row(&sheet, row, options->model, import, error))
            return false;
    return true;
}
