#include "daemon/import/series_header.h"

#include <string.h>
#include <strings.h>

#include "daemon/import/letters.h"
#include "proto/text.h"

struct header {
    const struct grid *grid;
    size_t names, units; /* rows; mostly the same one */
    int width, line;
};

/* From the last word: "speed MiB/s", "time_ms". */
static const struct known_unit *unit_at_end(const char *text)
{
    const char *word = text + strlen(text);
    while (word > text && word[-1] != ' ' && word[-1] != '_')
        word--;
    return unit_find(word);
}

static const struct known_unit *unit_of_column(const struct header *header, int column)
{
    static const char *const per_second[] = {"_per_s", "_per_sec", " per second", "/sec", "_s"};
    struct heading heading = grid_heading(header->grid, header->units, column);
    const char *text =
        heading.unit[0] != '\0' ? heading.unit : grid_cell(header->grid, header->units, column);
    for (size_t i = 0; i < COUNT_OF(per_second); i++) {
        int stem = (int)strlen(text) - (int)strlen(per_second[i]);
        if (stem <= 0 || strcasecmp(text + stem, per_second[i]) != 0)
            continue;
        AUTO_FREE char *usual = text_format("%.*s/s", stem, text);
        if (unit_at_end(usual) != NULL)
            return unit_at_end(usual);
    }
    return unit_find(text) != NULL ? unit_find(text) : unit_at_end(text);
}

static bool holds_only_units(const struct grid *grid, size_t row)
{
    for (int column = 0; (size_t)column < grid->rows[row].cell_count; column++)
        if (grid_heading(grid, row, column).name[0] != '\0' &&
            unit_find(grid_cell(grid, row, column)) == NULL)
            return false;
    return true;
}

static bool name_has(const struct header *header, int column, const char *word)
{
    return strcasestr(grid_cell(header->grid, header->names, column), word) != NULL;
}

/* "Time" alone means seconds, but "Time (ticks)" and "Written (GB)" must not pass for them. */
static bool is_bare_time(const struct header *header, int column)
{
    static const char *const names[] = {"time",      "times", "t",       "elapsed", "elapsedtime",
                                        "timestamp", "время", "секунды", NULL};
    AUTO_FREE char *name = letters_lower(grid_heading(header->grid, header->names, column).name);
    bool names_unit = header->names != header->units
                          ? grid_cell(header->grid, header->units, column)[0] != '\0'
                          : grid_heading(header->grid, header->units, column).unit[0] != '\0';
    return !names_unit && text_find_word(names, name) >= 0;
}

static bool find_time(const struct header *header, struct series_columns *columns,
                      struct error *error)
{
    for (int column = 0; column < header->width; column++) {
        const struct known_unit *unit = unit_of_column(header, column);
        bool has_time_unit = unit != NULL && unit->quantity == QUANTITY_TIME;
        if (has_time_unit ? !name_has(header, column, "latenc") : is_bare_time(header, column)) {
            columns->time = column;
            columns->seconds_scale = has_time_unit ? unit->scale : 1;
            return true;
        }
    }
    return error_at_line(error, header->line,
                         "no heading names a time in a known unit: write one such as \"time (s)\"");
}

/* Writes before reads, and a speed before IOPS, which would need a block size. */
static int rate_as_speed(const struct header *header, int column)
{
    const struct known_unit *unit = unit_of_column(header, column);
    if (unit != NULL && unit->quantity > QUANTITY_IOPS)
        return 0;
    if (unit == NULL)
        return 1 + (name_has(header, column, "speed") || name_has(header, column, "write"));
    int side = name_has(header, column, "write") ? 3 : name_has(header, column, "read") ? 1 : 2;
    return 1 + 2 * side + (unit->quantity == QUANTITY_SPEED);
}

static bool find_speed(const struct header *header, struct series_columns *columns,
                       struct error *error)
{
    int best = 0;
    bool tied = true;
    for (int column = 0; column < header->width; column++) {
        int rating = column != columns->time ? rate_as_speed(header, column) : 0;
        tied = rating == best || (tied && rating < best);
        if (rating > best) {
            best = rating;
            columns->speed = column;
        }
    }
    if (tied)
        return error_at_line(
            error, header->line, "%s: keep one, with a heading such as \"speed (MB/s)\"",
            best == 0 ? "no column holds a speed" : "several columns could hold the speed");
    columns->unit = unit_of_column(header, columns->speed);
    return true;
}

bool series_header_read(const struct grid *grid, size_t row, struct series_columns *columns,
                        struct error *error)
{
    bool names_above = row > 0 && grid->rows[row - 1].cell_count >= grid->rows[row].cell_count &&
                       holds_only_units(grid, row);
    struct header header = {.grid = grid,
                            .names = names_above ? row - 1 : row,
                            .units = row,
                            .width = (int)grid->rows[row].cell_count,
                            .line = grid->rows[row].line};
    return find_time(&header, columns, error) && find_speed(&header, columns, error);
}
