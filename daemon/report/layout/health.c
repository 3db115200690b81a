#include "daemon/report/layout/health.h"

#include "daemon/report/table.h"
#include "proto/health.h"
#include "proto/text.h"

/* Of more runs than this, only those are listed in which something got worse. */
enum { FEW_MEMBERS = 24 };

struct changed_run {
    const struct member *member;
    const json_t *changes;
};

static bool has_worsened(const json_t *changes)
{
    return json_get_flag(json_array_get(changes, 0), "worsened");
}

static const json_t *find_change(const json_t *changes, const char *name)
{
    for (size_t i = 0; i < json_array_size(changes); i++)
        if (text_equal(json_get_text(json_array_get(changes, i), "name"), name))
            return json_array_get(changes, i);
    return NULL;
}

static void add_column(struct table *table, const struct changed_run *runs,
                       const struct health_spec *spec)
{
    enum unit_system units = table->report->options.units;
    struct table_column *column = table_add_column(table, spec->title);
    for (size_t row = 0; row < table->row_count; row++) {
        const json_t *change = find_change(runs[row].changes, spec->name);
        if (change == NULL)
            continue;
        table_set_text(
            column, row,
            arena_format(table->report->arena, "%s to %s%s",
                         health_format(json_get_number(change, "before"), spec->unit, units).text,
                         health_format(json_get_number(change, "after"), spec->unit, units).text,
                         json_get_flag(change, "worsened") ? " (worse)" : ""));
    }
}

static const char *name_run(struct report *report, const struct member *member)
{
    const struct compared_run *column = &report->comparison->runs[member->column];
    if (column->member_count == 1)
        return column->label;
    return arena_format(report->arena, "%s, run %lld",
                        member->serial != NULL ? member->serial : column->label,
                        (long long)member->id);
}

void health_add_table(struct report *report, struct section *section)
{
    const struct comparison *comparison = report->comparison;
    bool lists_all = comparison->member_count <= FEW_MEMBERS;
    struct changed_run *runs = arena_new(report->arena, comparison->member_count, sizeof *runs);
    size_t count = 0;
    for (size_t i = 0; i < comparison->member_count; i++) {
        const struct member *member = &comparison->members[i];
        json_auto_t *changes =
            health_list_changes(json_object_get(member->document, "health_before"),
                                json_object_get(member->document, "health_after"));
        if (lists_all ? json_array_size(changes) > 0 : has_worsened(changes))
            runs[count++] = (struct changed_run){member, arena_keep(report->arena, TAKE(changes))};
    }
    if (count == 0)
        return;
    struct table *table = table_new_list(report, "health", "Health", "Drive", count);
    table->subtitle = lists_all ? "What changed in the drives' own counters during the runs"
                                : "The runs during which a drive's own counters got worse";
    for (size_t row = 0; row < count; row++)
        table->rows[row].title = name_run(report, runs[row].member);
    for (const struct health_spec *spec = health_specs; spec->name != NULL; spec++)
        add_column(table, runs, spec);
    table_finish(table, section);
}
