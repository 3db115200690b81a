#include "daemon/report/layout/sweep.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

#include "daemon/report/settings.h"
#include "proto/text.h"

static bool same_test(const struct line *a, const struct line *b)
{
    return text_equal(a->test, b->test) && text_equal(a->kind_name, b->kind_name);
}

static size_t count_values(const struct comparison *comparison, const struct line *of,
                           const char *key)
{
    json_auto_t *seen = json_object();
    for (size_t i = 0; i < comparison->line_count; i++) {
        if (!same_test(comparison->lines[i], of))
            continue;
        double value = json_get_number(comparison->lines[i]->point->members, key);
        if (isnan(value))
            return 0;
        json_object_setn_new_nocheck(seen, (const char *)&value, sizeof value, json_true());
    }
    return json_object_size(seen);
}

static const struct axis_spec *choose_axis(const struct comparison *comparison,
                                           const struct line *line)
{
    const struct axis_spec *chosen = NULL;
    size_t most = 1;
    for (const struct axis_spec *axis = line->kind->layout.axes; axis != NULL && axis->key != NULL;
         axis++) {
        size_t count = count_values(comparison, line, axis->key);
        if (count > most) {
            most = count;
            chosen = axis;
        }
    }
    return chosen;
}

static bool differ_only_in(const json_t *a, const json_t *b, const char *except)
{
    const char *key;
    const json_t *value;
    json_object_foreach ((json_t *)a, key, value)
        if (!text_equal(key, except) && !json_equal(value, json_object_get(b, key)))
            return false;
    return json_object_size(a) == json_object_size(b);
}

static bool belongs(const struct line *first, const struct line *line, const struct axis_spec *axis)
{
    if (line == first)
        return true;
    if (!same_test(first, line) || line->kind->layout.points == POINTS_APART)
        return false;
    if (first->point->occupied_percent != line->point->occupied_percent)
        return false;
    if (line->kind->layout.points == POINTS_ON_AXIS)
        return axis != NULL &&
               differ_only_in(first->point->members, line->point->members, axis->key);
    return json_get_integer(first->point->members, "read_percent") ==
           json_get_integer(line->point->members, "read_percent");
}

static const char *label_value(struct arena *arena, const json_t *point, const char *key)
{
    long long value = json_get_integer(point, key);
    if (text_equal(key, "block_bytes"))
        return arena_copy(arena, units_format_size((double)value, UNITS_BINARY).text);
    if (text_equal(key, "depth"))
        return arena_format(arena, "%lld", value);
    if (text_equal(key, "read_percent"))
        return arena_format(arena, "%lld%% read", value);
    if (text_equal(key, "threads"))
        return arena_format(arena, "%lld thread%s", value, value == 1 ? "" : "s");
    AUTO_BUFFER struct buffer text = {0};
    settings_add_value(&text, key, json_object_get(point, key));
    return arena_copy(arena, buffer_text(&text));
}

/* "Random read, 4 KiB": the point without the setting that is swept. */
static const char *describe_load(struct arena *arena, const json_t *point, const char *swept)
{
    int64_t read_percent = json_get_integer(point, "read_percent");
    AUTO_BUFFER struct buffer text = {0};
    buffer_add_text(&text, text_equal(json_get_text(point, "pattern"), "sequential") ? "Sequential"
                                                                                     : "Random");
    if (text_equal(swept, "read_percent"))
        buffer_add_text(&text, " mixed");
    else if (read_percent == 0 || read_percent == 100)
        buffer_add_text(&text, read_percent == 0 ? " write" : " read");
    else
        buffer_format(&text, " %s", label_value(arena, point, "read_percent"));
    static const char *const keys[] = {"block_bytes", "depth", "threads"};
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        int64_t least = text_equal(keys[i], "threads") ? 2 : 1;
        if (!text_equal(keys[i], swept) && json_get_integer(point, keys[i]) >= least)
            buffer_format(&text, ", %s%s", text_equal(keys[i], "depth") ? "depth " : "",
                          label_value(arena, point, keys[i]));
    }
    if (json_get_count(point, "occupied_percent") > 0)
        buffer_format(&text, ", %d%% full", (int)json_get_count(point, "occupied_percent"));
    json_auto_t *said = json_pack("{s:n,s:n,s:n,s:n,s:n,s:n}", "pattern", "read_percent",
                                  "block_bytes", "depth", "threads", "occupied_percent");
    json_object_set_new(said, swept, json_null());
    settings_add_all(&text, point, said);
    return arena_copy(arena, text.data);
}

static const char *choose_section(const struct line *line, const char *swept)
{
    const struct layout *layout = &line->kind->layout;
    if (layout->choose_section != NULL)
        return layout->choose_section(line->point, swept)->id;
    return layout->sections != NULL ? layout->sections[0].id : line->kind_name;
}

static void insert_line(struct arena *arena, struct sweep *sweep, struct line *line,
                        const char *swept)
{
    *ARENA_APPEND(arena, sweep->lines, sweep->count) = line;
    for (size_t place = sweep->count - 1; swept != NULL && place > 0; place--) {
        if (json_get_number(sweep->lines[place - 1]->point->members, swept) <=
            json_get_number(line->point->members, swept))
            break;
        sweep->lines[place] = sweep->lines[place - 1];
        sweep->lines[place - 1] = line;
    }
}

/* The length of what all its lines' titles begin with, up to a comma. */
static size_t measure_common_title(const struct sweep *sweep)
{
    const char *first = sweep->lines[0]->title;
    size_t length = 0;
    for (const char *comma = first; (comma = strstr(comma, ", ")) != NULL; comma++) {
        for (size_t i = 1; i < sweep->count; i++)
            if (strncmp(first, sweep->lines[i]->title, (size_t)(comma - first) + 2) != 0)
                return length;
        length = (size_t)(comma - first);
    }
    return length;
}

static const char *choose_title(struct arena *arena, const struct sweep *sweep, const char *swept)
{
    const struct line *first = sweep->lines[0];
    const char *title = sweep->kind->title;
    if (sweep->count == 1 || title == NULL)
        return first->title;
    /* A title that only describes the load is put anew; one that names the test is kept. */
    bool named =
        !text_starts_with(first->title, "Random") && !text_starts_with(first->title, "Sequential");
    bool of_loads = swept != NULL && first->point->has_access;
    if (of_loads && named)
        return arena_format(arena, "%.*s: %s", (int)strcspn(first->title, ","), first->title,
                            describe_load(arena, first->point->members, swept));
    if (of_loads)
        return describe_load(arena, first->point->members, swept);
    if (measure_common_title(sweep) > 0)
        title = arena_format(arena, "%.*s", (int)measure_common_title(sweep), first->title);
    if (json_object_get(first->point->members, "read_percent") == NULL)
        return title;
    return arena_format(arena, "%s: %s", title,
                        json_get_integer(first->point->members, "read_percent") > 0 ? "reads"
                                                                                    : "writes");
}

static const char *choose_label(struct arena *arena, const struct sweep *sweep,
                                const struct line *line, const char *swept)
{
    if (swept != NULL)
        return arena_format(arena, "%s%s", text_equal(swept, "depth") ? "QD " : "",
                            label_value(arena, line->point->members, swept));
    if (json_get_text(line->point->members, "trace") != NULL)
        return json_get_text(line->point->members, "trace");
    size_t common = sweep->count > 1 ? measure_common_title(sweep) : 0;
    char *label = arena_format(arena, "%s", line->title + (common > 0 ? common + 2 : 0));
    label[0] = (char)toupper((unsigned char)label[0]);
    return label;
}

static void name_sweep(struct report *report, struct sweep *sweep, const struct axis_spec *axis)
{
    const char *swept = axis != NULL ? axis->key : NULL;
    const struct line *first = sweep->lines[0];
    const struct layout *layout = &first->kind->layout;
    sweep->kind = first->kind;
    sweep->title = choose_title(report->arena, sweep, swept);
    if (sweep->count > 1 && definition_evicts(line_definition(first)))
        sweep->title = arena_format(report->arena, "%s, after eviction", sweep->title);
    sweep->axis = sweep->count > 1 ? axis : NULL;
    if (layout->choose_lead != NULL)
        sweep->lead = layout->choose_lead(line_example(first), swept);
    sweep->units = layout->decimal ? UNITS_DECIMAL : report->options.units;
    sweep->labels = arena_new(report->arena, sweep->count, sizeof *sweep->labels);
    for (size_t i = 0; i < sweep->count; i++) {
        sweep->lines[i]->units = sweep->units;
        sweep->labels[i] = choose_label(report->arena, sweep, sweep->lines[i], swept);
    }
}

static void name_ambiguous_tests(struct report *report)
{
    for (size_t i = 0; i < report->sweep_count; i++) {
        struct sweep *sweep = report->sweeps[i];
        for (size_t other = 0; other < report->sweep_count; other++)
            sweep->ambiguous |=
                other != i && text_equal(sweep->title, report->sweeps[other]->title);
        if (sweep->ambiguous)
            sweep->subtitle = arena_format(report->arena, "Test %s", sweep->lines[0]->test);
    }
}

void sweeps_find(struct report *report)
{
    const struct comparison *comparison = report->comparison;
    for (size_t i = 0; i < comparison->line_count; i++)
        comparison->lines[i]->section = NULL;
    for (size_t i = 0; i < comparison->line_count; i++) {
        const struct line *first = comparison->lines[i];
        if (first->section != NULL)
            continue;
        const struct axis_spec *axis = choose_axis(comparison, first);
        const char *swept = axis != NULL ? axis->key : NULL;
        struct sweep *sweep = arena_new(report->arena, 1, sizeof *sweep);
        for (size_t other = i; other < comparison->line_count; other++) {
            struct line *line = comparison->lines[other];
            if (line->section == NULL && belongs(first, line, axis)) {
                line->section = choose_section(first, swept);
                insert_line(report->arena, sweep, line, swept);
            }
        }
        name_sweep(report, sweep, axis);
        *ARENA_APPEND(report->arena, report->sweeps, report->sweep_count) = sweep;
    }
    name_ambiguous_tests(report);
}

const struct row *sweep_lead_row(const struct sweep *sweep, size_t line)
{
    return sweep->lead != NULL ? line_find_row(sweep->lines[line], sweep->lead->name) : NULL;
}

bool sweep_is_headline(const struct sweep *sweep, size_t line)
{
    bool all = true;
    for (size_t i = 0; i < sweep->count; i++)
        all = all && sweep->lines[i]->headline;
    if (all && sweep->axis != NULL)
        return line == 0 || line == sweep->count - 1;
    return sweep->lines[line]->headline;
}
