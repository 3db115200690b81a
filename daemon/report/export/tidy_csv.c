#include "daemon/report/export/tidy_csv.h"

#include <math.h>

#include "daemon/report/export/csv_text.h"
#include "daemon/report/numbers.h"
#include "proto/clock.h"
#include "proto/text.h"

static const char *const run_keys[] = {"run",    "drive",    "label",          "model",
                                       "serial", "firmware", "capacity_bytes", "bench",
                                       "target", "suite",    "ended_at",       NULL};
static const char *const result_headings[] = {"test",  "kind",       "title",     "repeat",
                                              "state", "reason",     "pause_s",   "excluded",
                                              "flags", "deviations", "corrected", NULL};

static bool is_heading_taken(const struct tidy_columns *columns, const char *heading)
{
    for (size_t i = 0; i < columns->count; i++)
        if (text_equal(columns->items[i].heading, heading))
            return true;
    return text_equal(heading, "result") || text_find_word(run_keys, heading) >= 0 ||
           text_find_word(result_headings, heading) >= 0;
}

void tidy_add_column(struct tidy_columns *columns, enum tidy_source source, const char *name)
{
    static const char *const prefixes[] = {"point", "metric", "verdict"};
    for (size_t i = 0; i < columns->count; i++)
        if (columns->items[i].source == source && text_equal(columns->items[i].name, name))
            return;
    struct tidy_column column = {source, arena_copy(&columns->arena, name)};
    column.heading = column.name;
    if (is_heading_taken(columns, name))
        column.heading = arena_format(&columns->arena, "%s_%s", prefixes[source], name);
    *ARENA_APPEND(&columns->arena, columns->items, columns->count) = column;
}

void tidy_put_header(const struct tidy_columns *columns, struct buffer *out)
{
    buffer_add_text(out, CSV_BOM);
    csv_put_text(out, "result");
    for (const char *const *key = run_keys; *key != NULL; key++)
        csv_put_text(out, *key);
    for (const char *const *heading = result_headings; *heading != NULL; heading++)
        csv_put_text(out, *heading);
    for (size_t i = 0; i < columns->count; i++)
        csv_put_text(out, columns->items[i].heading);
    csv_end_line(out);
}

static void put_value(struct buffer *out, const json_t *value)
{
    AUTO_BUFFER struct buffer text = {0};
    if (json_is_number(value)) {
        csv_put_number(out, json_number_value(value), EXACT_DIGITS);
    } else if (value == NULL || json_is_null(value) || json_is_string(value)) {
        csv_put_text(out, json_string_value(value));
    } else {
        json_write(&text, value);
        csv_put_text(out, buffer_text(&text));
    }
}

static void put_codes(struct buffer *out, const struct remarks *remarks)
{
    AUTO_BUFFER struct buffer codes = {0};
    for (size_t i = 0; i < remarks->count; i++)
        buffer_format(&codes, "%s%s", i > 0 ? " " : "", remarks->items[i].code);
    csv_put_text(out, buffer_text(&codes));
}

static void put_corrected(struct buffer *out, const struct result *result)
{
    AUTO_BUFFER struct buffer names = {0};
    for (size_t i = 0; i < result->correction_count; i++)
        buffer_format(&names, "%s%s", i > 0 ? " " : "", result->corrections[i].name);
    csv_put_text(out, buffer_text(&names));
}

/* In the order of result_headings. */
static void put_result(struct buffer *out, const struct result *result)
{
    int64_t pause_ns = result->outcome.pause_ns;
    csv_put_text(out, result->test);
    csv_put_text(out, result->kind_name);
    csv_put_text(out, result->title);
    csv_put_number(out, (double)result->repeat, EXACT_DIGITS);
    csv_put_text(out, result_state_names[result->state]);
    csv_put_text(out, result->reason);
    csv_put_number(out, pause_ns < 0 ? NAN : (double)pause_ns / NS_PER_S, EXACT_DIGITS);
    csv_put_text(out, result->excluded ? "true" : "false");
    put_codes(out, &result->outcome.flags);
    put_codes(out, &result->deviations);
    put_corrected(out, result);
}

static void put_column(struct buffer *out, const struct tidy_column *column,
                       const struct result *result)
{
    if (column->source == TIDY_SETTING) {
        put_value(out, json_object_get(result->point->members, column->name));
    } else if (column->source == TIDY_METRIC) {
        const struct metric_value *found = outcome_find(&result->outcome, column->name);
        csv_put_number(out, found != NULL ? found->value : NAN, EXACT_DIGITS);
    } else {
        const struct verdict_value *found = outcome_find_verdict(&result->outcome, column->name);
        csv_put_text(out, found != NULL && found->word != NULL ? found->word->name : NULL);
    }
}

void tidy_put_line(const struct tidy_columns *columns, const json_t *run,
                   const struct result *result, struct buffer *out)
{
    csv_put_number(out, (double)result->id, EXACT_DIGITS);
    for (const char *const *key = run_keys; *key != NULL; key++)
        put_value(out, json_object_get(run, *key));
    put_result(out, result);
    for (size_t i = 0; i < columns->count; i++)
        put_column(out, &columns->items[i], result);
    csv_end_line(out);
}

void tidy_columns_free(struct tidy_columns *columns)
{
    arena_free(&columns->arena);
}
