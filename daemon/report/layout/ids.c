#include "daemon/report/layout/ids.h"

#include <ctype.h>

#include "daemon/report/settings.h"
#include "proto/text.h"

enum { SLUG_MAX_BYTES = 60 };

static void add_slug(struct buffer *out, const char *text)
{
    bool gap = out->size > 0;
    for (size_t start = out->size; *text != '\0' && out->size - start < SLUG_MAX_BYTES; text++) {
        if (!isascii(*text) || !isalnum((unsigned char)*text)) {
            gap = out->size > 0;
            continue;
        }
        if (gap)
            buffer_add_char(out, '-');
        buffer_add_char(out, (char)tolower((unsigned char)*text));
        gap = false;
    }
}

static bool is_id_taken(const struct report *report, const char *id)
{
    static const char *const own_tables[] = {"scores", "price-against-score", "headline", "specs",
                                             "claims", "participants",        "benches",  "method",
                                             NULL};
    for (size_t i = 0; i < report->sweep_count; i++)
        if (text_equal(report->sweeps[i]->id, id))
            return true;
    return text_find_word(own_tables, id) >= 0;
}

static bool agree_on(struct line *const lines[], size_t count, const struct line *with,
                     const char *key)
{
    for (size_t i = 0; i < count; i++)
        if (text_equal(lines[i]->test, with->test) &&
            !json_equal(json_object_get(lines[i]->point->members, key),
                        json_object_get(with->point->members, key)))
            return false;
    return true;
}

/* What tells the sweep from the others of its test. */
static void add_distinction(struct buffer *id, const struct comparison *comparison,
                            const struct sweep *sweep)
{
    const struct line *first = sweep->lines[0];
    const char *key;
    const json_t *value;
    json_object_foreach ((json_t *)first->point->members, key, value) {
        if (!agree_on(sweep->lines, sweep->count, first, key) ||
            agree_on(comparison->lines, comparison->line_count, first, key))
            continue;
        AUTO_BUFFER struct buffer text = {0};
        json_int_t number = json_integer_value(value);
        if (!text_equal(key, "read_percent"))
            settings_add_value(&text, key, value);
        else if (number == 0 || number == 100)
            buffer_add_text(&text, number == 0 ? "write" : "read");
        else
            buffer_format(&text, "%lld read", number);
        add_slug(id, buffer_text(&text));
    }
}

static const char *name_sweep(struct report *report, const struct sweep *sweep)
{
    AUTO_BUFFER struct buffer id = {0};
    add_slug(&id, sweep->lines[0]->test);
    if (id.size == 0)
        add_slug(&id, "test");
    add_distinction(&id, report->comparison, sweep);
    size_t stem = id.size;
    for (unsigned number = 2; is_id_taken(report, id.data); number++) {
        buffer_truncate(&id, stem);
        buffer_format(&id, "-%u", number);
    }
    return arena_copy(report->arena, id.data);
}

const char *ids_name_line(struct report *report, const struct sweep *sweep, size_t line,
                          const char *ending)
{
    AUTO_BUFFER struct buffer id = {0};
    buffer_add_text(&id, sweep->id);
    if (sweep->count > 1)
        add_slug(&id, sweep->labels[line]);
    if (ending != NULL)
        add_slug(&id, ending);
    return arena_copy(report->arena, id.data);
}

void ids_name_sweeps(struct report *report)
{
    for (size_t i = 0; i < report->sweep_count; i++) {
        struct sweep *sweep = report->sweeps[i];
        sweep->id = name_sweep(report, sweep);
        for (size_t line = 0; line < sweep->count; line++)
            sweep->lines[line]->id = ids_name_line(report, sweep, line, NULL);
    }
}

static const char *add_metric(struct arena *arena, const char *stem, const struct row *row)
{
    AUTO_BUFFER struct buffer id = {0};
    buffer_add_text(&id, stem);
    add_slug(&id, row->metric->name);
    return arena_copy(arena, id.data);
}

const char *ids_name_row(struct arena *arena, const struct line *line, const struct row *row)
{
    return add_metric(arena, line->id, row);
}

const char *ids_name_curves(struct arena *arena, const struct sweep *sweep, const struct row *row)
{
    return add_metric(arena, sweep->id, row);
}
