#include "daemon/report/report.h"

#include "daemon/report/pooling.h"
#include "proto/text.h"

struct section *report_find_section(const struct report *report, const char *id)
{
    for (size_t i = 0; i < report->section_count; i++)
        if (text_equal(report->sections[i]->id, id))
            return report->sections[i];
    return NULL;
}

struct section *report_shown_section(const struct report *report, const char *id)
{
    struct section *section = report_find_section(report, id);
    return section != NULL && section->shown ? section : NULL;
}

const struct section *statement_find_section(const struct report *report,
                                             const struct statement *statement)
{
    const struct section *section = report_find_section(report, statement->section);
    return section != NULL && !section_is_empty(section) ? section : NULL;
}

bool report_shows_line(const struct report *report, const struct line *line)
{
    return report_shown_section(report, line->section) != NULL ||
           (line->headline && report_shown_section(report, "headline") != NULL);
}

const char *report_explain_standing(const struct report *report)
{
    const struct comparison *comparison = report->comparison;
    if (comparison->run_count < 2)
        return NULL;
    if (comparison->reference == NULL)
        return "Each figure comes with its place and its percentage of the best.";
    return arena_format(report->arena,
                        "Each figure comes with its place and its difference from %s.",
                        comparison->reference->label);
}

const char *report_explain_intervals(const struct report *report)
{
    const struct comparison *comparison = report->comparison;
    bool used[OVER_DRIVES + 1] = {false};
    for (size_t i = 0; i < comparison->line_count; i++)
        for (size_t run = 0; run < comparison->run_count; run++)
            used[comparison->lines[i]->results[run].basis] |=
                comparison->lines[i]->results[run].pooled_count > 1;
    AUTO_BUFFER struct buffer bases = {0};
    for (size_t basis = 0; basis < COUNT_OF(used); basis++)
        if (used[basis])
            buffer_format(&bases, "%s%s", bases.size > 0 ? " or " : "", pool_basis_words[basis]);
    if (bases.size == 0)
        return NULL;
    return arena_format(
        report->arena, "A figure with ± is a mean over %s, with its 95%% interval.%s", bases.data,
        comparison->run_count > 1 ? " Those that cannot be told apart share a place." : "");
}

void section_add_finding(struct report *report, struct section *section,
                         const struct compared_run *run, const char *title, const char *text)
{
    *ARENA_APPEND(report->arena, section->findings, section->finding_count) =
        (struct finding){.run = run, .title = title, .text = text};
}

bool section_opens_findings(const struct section *section, size_t finding)
{
    return finding == 0 || section->findings[finding].title != section->findings[finding - 1].title;
}
