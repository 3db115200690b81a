/* One run or group against its base, such as a firmware against the one before: what got better,
 * what got worse, and what stayed the same. */
#include <math.h>

#include "daemon/report/layout/decisions.h"
#include "daemon/report/layout/figures.h"
#include "daemon/report/pooling.h"
#include "proto/text.h"

/* Among more, a table for each would bury the report; the cells still have their changes. */
enum { MOST_TABLES = 12 };

struct entry {
    const struct headline *figure;
    struct contrast contrast;
};

struct ledger {
    struct report *report;
    size_t run, base;
    struct entry *entries;
    size_t count, tested, pairs;
    double cutoff; /* of the chances that still count among so many tests */
};

static bool is_worth_a_table(const struct comparison *comparison, const struct compared_run *run)
{
    if (run->base == NULL)
        return false;
    if (comparison->grouping == GROUP_BY_FIRMWARE)
        return true;
    return comparison->run_count <= MOST_TABLES && run->is_pooled && run->base->is_pooled;
}

bool changes_are_wanted(const struct comparison *comparison)
{
    for (size_t run = 0; run < comparison->run_count; run++)
        if (is_worth_a_table(comparison, &comparison->runs[run]))
            return true;
    return false;
}

/* In the order in which they are shown. */
static const enum change changes[] = {CHANGE_WORSE, CHANGE_BETTER, CHANGE_UNDECIDED, CHANGE_SAME};

static void fill_ledger(struct ledger *ledger, const struct figures *figures)
{
    struct arena *arena = ledger->report->arena;
    struct contrast *contrasts = arena_new(arena, figures->count, sizeof *contrasts);
    double *chances = arena_new(arena, figures->count, sizeof *chances);
    for (size_t i = 0; i < figures->count; i++) {
        const struct headline *figure = &figures->items[i];
        contrasts[i] = cell_contrast(ledger->report->comparison, figure_line(figure), figure->row,
                                     ledger->run);
        if (contrasts[i].change != CHANGE_NONE && !isnan(contrasts[i].difference.chance))
            chances[ledger->tested++] = contrasts[i].difference.chance;
        if (contrasts[i].pairs > ledger->pairs)
            ledger->pairs = contrasts[i].pairs;
    }
    ledger->cutoff = chances_find_cutoff(chances, ledger->tested);
    for (size_t kind = 0; kind < COUNT_OF(changes); kind++)
        for (size_t i = 0; i < figures->count; i++)
            if (contrasts[i].change == changes[kind])
                *ARENA_APPEND(arena, ledger->entries, ledger->count) =
                    (struct entry){&figures->items[i], contrasts[i]};
}

static bool is_sure(const struct ledger *ledger, const struct entry *entry)
{
    return entry->contrast.difference.chance <= ledger->cutoff;
}

static size_t count_changes(const struct ledger *ledger, enum change change, bool only_sure)
{
    size_t count = 0;
    for (const struct entry *entry = ledger->entries; entry < ledger->entries + ledger->count;
         entry++)
        count += entry->contrast.change == change && (!only_sure || is_sure(ledger, entry));
    return count;
}

static const char *sum_up(const struct ledger *ledger)
{
    size_t worse = count_changes(ledger, CHANGE_WORSE, false);
    size_t better = count_changes(ledger, CHANGE_BETTER, false);
    AUTO_BUFFER struct buffer text = {0};
    buffer_format(&text, "Of %zu figure%s: %zu worse, %zu better, %zu the same, %zu undecided",
                  ledger->count, ledger->count == 1 ? "" : "s", worse, better,
                  count_changes(ledger, CHANGE_SAME, false),
                  count_changes(ledger, CHANGE_UNDECIDED, false));
    if (ledger->tested == 0)
        buffer_add_text(&text, ". One side has a single value of each, so nothing tells a change "
                               "from noise: repeat the runs");
    else if (ledger->tested > 1 && worse + better > 0)
        buffer_format(&text,
                      ". Among %zu tests some pass by chance; allowing for that, %zu worse and %zu "
                      "better stand",
                      ledger->tested, count_changes(ledger, CHANGE_WORSE, true),
                      count_changes(ledger, CHANGE_BETTER, true));
    if (ledger->tested > 0)
        buffer_add_text(&text, ". From and To are the 95% interval of a change");
    if (ledger->pairs > 0)
        buffer_format(&text, ". The runs are paired by the %zu drives that ran both",
                      ledger->pairs);
    return arena_copy(ledger->report->arena, text.data);
}

static const char *word_change(const struct ledger *ledger, const struct entry *entry)
{
    enum change change = entry->contrast.change;
    if (change == CHANGE_SAME || change == CHANGE_UNDECIDED || is_sure(ledger, entry))
        return change_word(change);
    return arena_format(ledger->report->arena, "%s, %s", change_word(change),
                        isnan(entry->contrast.difference.chance) ? "untested"
                                                                 : "perhaps by chance");
}

enum { VERDICT, BASE, OWN, CHANGE, LOW, HIGH, COLUMNS };

static void fill_row(struct table *table, const struct ledger *ledger, size_t row)
{
    static const struct scale in_percent = {"%", 1, 1};
    const struct entry *entry = &ledger->entries[row];
    const struct headline *figure = entry->figure;
    const struct difference *difference = &entry->contrast.difference;
    struct scale scale = figure_scale(ledger->report, figure);
    struct table_column **columns = table->columns;
    table->rows[row].title = figure->title;
    if (scale.unit[0] != '\0')
        table->rows[row].title =
            arena_format(ledger->report->arena, "%s (%s)", figure->title, scale.unit);
    table_set_text(columns[VERDICT], row, word_change(ledger, entry));
    table_set_value(table, columns[BASE], row, difference->base, scale);
    table_set_value(table, columns[OWN], row, difference->base + difference->amount, scale);
    table_note_result(table, columns[BASE], row, &figure_line(figure)->results[ledger->base]);
    table_note_result(table, columns[OWN], row, &figure_line(figure)->results[ledger->run]);
    if (!row_has_ratios(figure->row) || difference->base <= 0)
        return;
    double to_percent = 100 / difference->base;
    table_set_value(table, columns[CHANGE], row, difference->amount * to_percent, in_percent);
    table_set_value(table, columns[LOW], row, difference->low * to_percent, in_percent);
    table_set_value(table, columns[HIGH], row, difference->high * to_percent, in_percent);
}

/* The table's title has the whole labels. */
static const char *name_side(const struct compared_run *run, const struct compared_run *other)
{
    const char *firmware = json_get_text_or_empty(run->document, "firmware");
    bool tells_apart = firmware[0] != '\0' &&
                       text_equal(run->members[0]->model, other->members[0]->model) &&
                       !text_equal(firmware, json_get_text(other->document, "firmware"));
    return tells_apart ? firmware : run->label;
}

static void add_table(struct report *report, struct section *section, const struct figures *figures,
                      size_t run)
{
    const struct compared_run *own = &report->comparison->runs[run];
    struct ledger ledger = {report, run, (size_t)(own->base - report->comparison->runs)};
    fill_ledger(&ledger, figures);
    const char *title = arena_format(report->arena, "%s against %s", own->label, own->base->label);
    if (ledger.count == 0) {
        section_add_finding(report, section, own, title, "They have no comparable figure.");
        return;
    }
    const char *id = arena_format(report->arena, "changes-run-%lld", (long long)own->id);
    struct table *table = table_new_list(report, id, title, "Figure", ledger.count);
    table->subtitle = sum_up(&ledger);
    const char *titles[COLUMNS] = {
        "Outcome", name_side(own->base, own), name_side(own, own->base), "Change", "From", "To"};
    for (size_t i = 0; i < COLUMNS; i++) {
        struct table_column *column = table_add_column(table, titles[i]);
        column->numeric = i != VERDICT;
        column->scale.unit = i >= CHANGE ? "%" : "";
    }
    for (size_t row = 0; row < ledger.count; row++)
        fill_row(table, &ledger, row);
    table_finish(table, section);
}

void tables_add_changes(struct report *report)
{
    struct section *section = report_shown_section(report, "changes");
    if (section == NULL)
        return;
    struct figures figures = figures_list(report, true);
    for (size_t run = 0; run < report->comparison->run_count; run++)
        if (is_worth_a_table(report->comparison, &report->comparison->runs[run]))
            add_table(report, section, &figures, run);
}
