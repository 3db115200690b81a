#include "daemon/cli/health_view.h"

#include <inttypes.h>
#include <math.h>
#include <sys/param.h>

#include "daemon/cli/table.h"
#include "daemon/cli/terminal.h"
#include "proto/damage.h"
#include "proto/health.h"
#include "proto/units.h"

enum { MAP_COLUMNS = 64, RANGES_LISTED = 10 };

static void add_value(struct buffer *out, const json_t *item, const char *key)
{
    const struct health_spec *spec = health_find(json_get_text(item, "name"));
    enum health_unit unit = spec != NULL ? spec->unit : HEALTH_COUNT;
    buffer_add_text(out, health_format(json_get_number(item, key), unit, UNITS_BINARY).text);
}

static void describe_before(struct buffer *out, const json_t *change)
{
    add_value(out, change, "before");
}

static void describe_after(struct buffer *out, const json_t *change)
{
    add_value(out, change, "after");
}

static void describe_trend(struct buffer *out, const json_t *change)
{
    buffer_add_text(out, json_get_flag(change, "worsened") ? "worse" : "");
}

void health_view_print_changes(const json_t *run)
{
    static const struct column columns[] = {
        {"HEALTH", "title"},
        {"BEFORE", NULL, COLUMN_NUMBER, describe_before},
        {"AFTER", NULL, COLUMN_NUMBER, describe_after},
        {"", .describe = describe_trend},
        {NULL},
    };
    const json_t *health = json_object_get(run, "health");
    const json_t *changes = json_object_get(health, "changes");
    if (json_object_size(json_object_get(health, "differences")) == 0)
        return;
    putchar('\n');
    if (json_array_size(changes) > 0)
        table_print_items(columns, changes);
    else
        puts("The drive's health did not change.");
}

void health_view_print_history(const json_t *history)
{
    static const struct column columns[] = {
        {"HEALTH", "title"},
        {"FIRST", NULL, COLUMN_NUMBER, describe_before},
        {"LATEST", NULL, COLUMN_NUMBER, describe_after},
        {"LAST CHANGED", "changed_at", COLUMN_TIME},
        {"IN RUN", "run", COLUMN_NUMBER},
        {"", .describe = describe_trend},
        {NULL},
    };
    const json_t *readings = json_object_get(history, "readings");
    json_auto_t *rows = json_deep_copy(json_object_get(history, "values"));
    size_t index;
    json_t *row;
    json_array_foreach (rows, index, row) {
        const char *name = json_get_text_or_empty(row, "name");
        double first = NAN, latest = NAN;
        for (size_t i = 0; i < json_array_size(readings); i++) {
            const json_t *reading = json_array_get(readings, i);
            double value = json_get_number(json_object_get(reading, "values"), name);
            if (isnan(value) || value == latest)
                continue;
            if (isnan(first)) {
                first = value;
            } else {
                json_object_set(row, "changed_at", json_object_get(reading, "time"));
                json_object_set(row, "run", json_object_get(reading, "run"));
            }
            latest = value;
        }
        const struct health_spec *spec = health_find(name);
        json_set_number(row, "before", first);
        json_set_number(row, "after", latest);
        json_set_flag(row, "worsened", spec != NULL && health_is_worse(spec, latest - first));
    }
    if (json_array_size(rows) > 0)
        table_print_items(columns, rows);
    else
        puts("Its health has not been read: it has had no run, or gives no SMART data.");
}

/* The first letter of the damage that the cell has most of. */
static char mark_cell(const json_t *cells, size_t cell)
{
    char mark = '.';
    double most_bytes = 0;
    for (int kind = 0; kind < DAMAGE_KINDS; kind++) {
        const char *name = damage_kind_names[kind];
        double bytes = json_number_value(json_array_get(json_object_get(cells, name), cell));
        if (bytes > most_bytes)
            mark = name[0];
        most_bytes = fmax(most_bytes, bytes);
    }
    return mark;
}

static void print_map(const json_t *map)
{
    uint64_t cell_bytes = MAX(json_get_count(map, "cell_bytes"), 1);
    size_t count = MIN(DAMAGE_CELLS, howmany(json_get_count(map, "length_bytes"), cell_bytes));
    for (size_t first = 0; first < count; first += MAP_COLUMNS) {
        printf("%10s  ", units_format_size((double)(first * cell_bytes), UNITS_BINARY).text);
        for (size_t cell = first; cell < MIN(count, first + MAP_COLUMNS); cell++)
            putchar(mark_cell(json_object_get(map, "cells"), cell));
        putchar('\n');
    }
    printf("%10s  A sign is %s: . sound, c corrupt, s stale, m misplaced, u unreadable\n", "",
           units_format_size((double)cell_bytes, UNITS_BINARY).text);
}

static void print_damage(const json_t *result, const json_t *details)
{
    static const struct column columns[] = {
        {"DAMAGE", "kind"},
        {"FIRST BYTE", "offset_bytes", COLUMN_NUMBER},
        {"SIZE", "length_bytes", COLUMN_SIZE},
        {NULL},
    };
    const json_t *ranges = json_object_get(details, "damage");
    json_auto_t *listed = json_array();
    for (size_t i = 0; i < MIN(json_array_size(ranges), RANGES_LISTED); i++)
        json_array_append(listed, json_array_get(ranges, i));
    printf("\nThe drive, as result %" PRId64 " found it:\n", json_get_integer(result, "id"));
    print_map(json_object_get(details, "map"));
    putchar('\n');
    table_print_items(columns, listed);
    if (json_array_size(ranges) > RANGES_LISTED)
        puts("There is more: --json lists up to 1,000 places.");
}

static void print_death(const json_t *death)
{
    static const struct column facts[] = {
        {"Died", "time", COLUMN_TIME}, {"How", "how"}, {"Last error", "last_error"}, {NULL}};
    const json_t *messages = json_object_get(death, "kernel_messages");
    putchar('\n');
    table_print_facts(facts, death);
    if (json_array_size(messages) > 0)
        puts("The kernel said:");
    for (size_t i = 0; i < json_array_size(messages); i++)
        if (json_is_string(json_array_get(messages, i)))
            terminal_say(stdout, "  %s", json_string_value(json_array_get(messages, i)));
}

void health_view_print_findings(const json_t *result)
{
    const json_t *details = json_object_get(result, "details");
    if (json_array_size(json_object_get(details, "damage")) > 0)
        print_damage(result, details);
    if (json_is_object(json_object_get(details, "death")))
        print_death(json_object_get(details, "death"));
}
