/* How the runs came out against their limits, and which drives did not pass. */
#include <math.h>

#include "daemon/method/limits/checks.h"
#include "daemon/report/layout/decisions.h"
#include "daemon/report/table.h"
#include "proto/text.h"

/* A drive that fails everywhere is no clearer for a list of it. */
enum { MOST_CHECKS_SAID = 3 };

bool acceptance_is_wanted(const struct comparison *comparison)
{
    for (size_t i = 0; i < comparison->member_count; i++)
        if (comparison->members[i].acceptance != NULL)
            return true;
    return false;
}

static void add_count_column(struct table *table, const char *title, enum acceptance outcome)
{
    double *counts = arena_new(table->report->arena, table->row_count, sizeof *counts);
    const struct comparison *comparison = table->report->comparison;
    bool any = false;
    for (size_t i = 0; i < comparison->member_count; i++) {
        if (!text_equal(comparison->members[i].acceptance, acceptance_names[outcome]))
            continue;
        counts[comparison->members[i].column]++;
        any = true;
    }
    if (any || outcome != ACCEPTANCE_PENDING)
        table_add_scaled(table, title, counts, (struct scale){"runs", 1, 0});
}

static void add_outcomes_table(struct report *report, struct section *section)
{
    const struct comparison *comparison = report->comparison;
    struct table *table = table_new(report, "acceptance", "Acceptance");
    if (comparison->member_count > comparison->run_count) {
        add_count_column(table, "Pass", ACCEPTANCE_PASS);
        add_count_column(table, "Fail", ACCEPTANCE_FAIL);
        add_count_column(table, "Undecided", ACCEPTANCE_UNDECIDED);
        add_count_column(table, "Pending", ACCEPTANCE_PENDING);
    } else {
        struct table_column *column = table_add_column(table, "Outcome");
        for (size_t run = 0; run < table->row_count; run++)
            table_set_text(column, run, comparison->runs[run].members[0]->acceptance);
    }
    table_finish(table, section);
}

/* The checks that gave the run its acceptance. */
static const char *word_objections(struct report *report, const struct member *member)
{
    json_auto_t *checks = json_deep_copy(member->objections);
    checks_put_in_words(checks, report->options.units);
    AUTO_BUFFER struct buffer text = {0};
    size_t count = 0;
    for (size_t i = 0; i < json_array_size(checks); i++) {
        const json_t *check = json_array_get(checks, i);
        if (!text_equal(json_get_text(check, "outcome"), member->acceptance))
            continue;
        if (count++ < MOST_CHECKS_SAID)
            buffer_format(&text, "%s%s", text.size > 0 ? " " : "", json_get_text(check, "message"));
    }
    if (count > MOST_CHECKS_SAID)
        buffer_format(&text, " And %zu more.", count - MOST_CHECKS_SAID);
    return arena_copy(report->arena, buffer_text(&text));
}

static void add_objections_table(struct report *report, struct section *section)
{
    static const enum acceptance outcomes[] = {ACCEPTANCE_FAIL, ACCEPTANCE_UNDECIDED};
    const struct comparison *comparison = report->comparison;
    const struct member **members = NULL;
    size_t count = 0;
    for (size_t outcome = 0; outcome < COUNT_OF(outcomes); outcome++)
        for (size_t i = 0; i < comparison->member_count; i++)
            if (text_equal(comparison->members[i].acceptance, acceptance_names[outcomes[outcome]]))
                *ARENA_APPEND(report->arena, members, count) = &comparison->members[i];
    struct table *table =
        table_new_of_members(report, "not-passed", "Drives that did not pass", members, count);
    struct table_column *outcome = table_add_column(table, "Outcome");
    struct table_column *why = table_add_column(table, "Why");
    for (size_t row = 0; row < count; row++) {
        table_set_text(outcome, row, members[row]->acceptance);
        table_set_text(why, row, word_objections(report, members[row]));
    }
    table_finish(table, section);
}

void tables_add_acceptance(struct report *report)
{
    struct section *section = report_shown_section(report, "acceptance");
    if (section == NULL)
        return;
    add_outcomes_table(report, section);
    add_objections_table(report, section);
}
