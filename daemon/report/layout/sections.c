/* A new report: its sweeps, its scores, and which sections it has and shows. */
#include "daemon/report/conclusions/scores.h"
#include "daemon/report/layout/decisions.h"
#include "daemon/report/layout/ids.h"
#include "daemon/report/layout/sweep.h"
#include "proto/text.h"

/* Many runs get coarser series, which keeps their reports at a size that opens. */
enum { FEW_RUNS = 24, POINTS_OF_FEW = 1200, POINTS_OF_MANY = 300 };

static const struct {
    struct section_spec spec;
    bool (*is_wanted)(const struct comparison *comparison);
} deciding_sections[] = {
    {{"acceptance", "Acceptance"}, acceptance_is_wanted},
    {{"changes", "Changes"}, changes_are_wanted},
    {{"lots", "Lots"}, lots_are_wanted},
};

static const struct section_spec closing_sections[] = {
    {"specs", "Spec sheets"},
    {"participants", "Drives and benches"},
    {"method", "Method"},
};

static void add_section(struct report *report, const char *id, const char *title)
{
    if (report_find_section(report, id) != NULL)
        return;
    struct section *section = arena_new(report->arena, 1, sizeof *section);
    section->id = id;
    section->title = title;
    section->shown = json_array_size(report->options.sections) == 0;
    *ARENA_APPEND(report->arena, report->sections, report->section_count) = section;
}

static bool has_lines(const struct comparison *comparison, const char *section)
{
    for (size_t line = 0; line < comparison->line_count; line++)
        if (text_equal(comparison->lines[line]->section, section))
            return true;
    return false;
}

/* The sections that kinds declare come first, in their order; then the others in the suite's. */
static void add_sections(struct report *report)
{
    const struct comparison *comparison = report->comparison;
    add_section(report, "conclusions", "Conclusions");
    for (size_t i = 0; i < COUNT_OF(deciding_sections); i++)
        if (deciding_sections[i].is_wanted(comparison))
            add_section(report, deciding_sections[i].spec.id, deciding_sections[i].spec.title);
    add_section(report, "headline", "Headline figures");
    for (const char *const *name = kind_all_names(); *name != NULL; name++) {
        const struct section_spec *section = kind_of(*name)->layout.sections;
        for (; section != NULL && section->id != NULL; section++)
            if (has_lines(comparison, section->id))
                add_section(report, section->id, section->title);
    }
    for (size_t i = 0; i < comparison->line_count; i++) {
        const struct line *line = comparison->lines[i];
        add_section(report, line->section,
                    line->kind->title != NULL ? line->kind->title : line->kind_name);
    }
    for (size_t i = 0; i < COUNT_OF(closing_sections); i++)
        add_section(report, closing_sections[i].id, closing_sections[i].title);
}

/* A section that these runs happen not to have is no mistake, so one script serves every suite. */
static bool is_possible_section(const char *id)
{
    for (size_t i = 0; i < COUNT_OF(deciding_sections); i++)
        if (text_equal(id, deciding_sections[i].spec.id))
            return true;
    for (const char *const *name = kind_all_names(); *name != NULL; name++) {
        const struct section_spec *section = kind_of(*name)->layout.sections;
        if (section == NULL && text_equal(id, *name))
            return true;
        for (; section != NULL && section->id != NULL; section++)
            if (text_equal(id, section->id))
                return true;
    }
    return false;
}

static bool show_sections(struct report *report, struct error *error)
{
    size_t index;
    const json_t *item;
    json_array_foreach (report->options.sections, index, item) {
        const char *id = json_string_value(item);
        struct section *section = report_find_section(report, id);
        if (section != NULL) {
            section->shown = true;
        } else if (id == NULL || !is_possible_section(id)) {
            const char **ids = arena_new(report->arena, report->section_count + 1, sizeof *ids);
            for (size_t i = 0; i < report->section_count; i++)
                ids[i] = report->sections[i]->id;
            AUTO_FREE char *choices = text_join_words(ids);
            return error_set(error, ERROR_INVALID, "sections: \"%.64s\" is not one of %s",
                             id != NULL ? id : "", choices);
        }
    }
    return true;
}

static const char *find_common_marks(const struct comparison *comparison)
{
    for (size_t run = 1; run < comparison->run_count; run++)
        if (!text_equal(comparison->runs[run].marks, comparison->runs[0].marks))
            return NULL;
    return comparison->runs[0].marks;
}

struct report *report_new(struct comparison *comparison, const struct report_options *options,
                          struct error *error)
{
    struct report *report = arena_new(&comparison->arena, 1, sizeof *report);
    report->comparison = comparison;
    report->arena = &comparison->arena;
    report->options = *options;
    if (options->points == 0)
        report->options.points = comparison->run_count <= FEW_RUNS ? POINTS_OF_FEW : POINTS_OF_MANY;
    if (options->title != NULL)
        report->title = options->title;
    else if (comparison->run_count == 1)
        report->title = comparison->runs[0].label;
    else
        report->title =
            arena_format(report->arena, "Comparison of %zu runs", comparison->member_count);
    report->common_marks = find_common_marks(comparison);
    if (!weights_parse(options->weights, &report->weights, error))
        return NULL;
    sweeps_find(report);
    ids_name_sweeps(report);
    report->scores = scores_find(report);
    add_sections(report);
    return show_sections(report, error) ? report : NULL;
}
