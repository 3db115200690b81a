/* A comparison laid out for reading: sections of tables, charts and findings, which the formats in
 * export/ then write. A report borrows its comparison and lives in that comparison's arena. */
#pragma once

#include "daemon/report/comparison.h"
#include "daemon/report/conclusions/weights.h"
#include "daemon/report/picture/options.h"

enum { CHART_LEAST_POINTS = 20, CHART_MOST_POINTS = 20000, REPORT_MOST_POINTS = 1000000 };

/* Of a chart of samples, in the unit of its x axis. */
struct chart_range {
    bool given;
    double from, to;
};

struct report_options {
    const char *name, *title; /* each may be NULL */
    const json_t *sections;   /* a list of ids; NULL or empty for all */
    enum unit_system units;
    size_t points;       /* the most in a series of a chart; 0 to suit the number of runs */
    const char *weights; /* as weights_parse takes them */
    struct chart_range range;
    bool without_rows, abridged;
    struct picture_options pictures;
};

/* A part of a step, in nanoseconds or in bytes written, which may reach beyond it. */
struct detail {
    bool by_volume;
    double from, to;
    size_t steps; /* how many a chart wants the detail of */
};

struct sample_source {
    /* Lends a result's measured steps, until the next call. Long ones come merged, and in outline
     * coarsely. */
    bool (*load)(void *context, int64_t result, bool in_outline, const struct step_record **steps,
                 size_t *count, struct error *error);
    /* Gives one of those other samples: as fine as can be in this part, and coarse around it. */
    bool (*load_detail)(void *context, const struct step_record *step, struct detail detail,
                        struct error *error);
    void *context;
};

struct finding {
    const struct compared_run *run;
    int64_t result;
    const char *title, *text;
};

/* A claim about a drive, with the figure that it comes from. */
struct statement {
    const char *text;
    const struct result *result;
    const char *section;
    const char *chart; /* may be NULL */
};

struct statements {
    struct statement *items;
    size_t count;
};

struct assessment {
    const struct compared_run *run;
    const char *text; /* may be empty */
    struct statements strengths, weaknesses;
};

struct section {
    const char *id, *title;
    bool shown;
    struct table **tables;
    size_t table_count;
    struct chart **charts;
    size_t chart_count;
    struct finding *findings;
    size_t finding_count;
    const char **summary; /* paragraphs that open it; the first is its point */
    size_t summary_count;
    struct assessment *assessments;
    size_t assessment_count;
};

struct report {
    struct comparison *comparison;
    struct arena *arena;
    struct report_options options;
    const char *title;
    const char *common_marks; /* those that every run has alike, which a chart states once */
    struct section **sections;
    size_t section_count;
    struct sweep **sweeps;
    size_t sweep_count;
    struct weights weights;
    const struct scores *scores;
    const char *only_chart; /* while charts are added; NULL for all */
};

/* Has the sections, still empty. The comparison must be ranked. */
struct report *report_new(struct comparison *comparison, const struct report_options *options,
                          struct error *error);
/* And the findings. */
void report_add_tables(struct report *report);
/* With an id in `only`, no other chart is made. */
bool report_add_charts(struct report *report, const struct sample_source *source, const char *only,
                       struct error *error);
/* For a comparison of one result: that result's own charts, in place of the above. */
bool report_add_result_charts(struct report *report, const struct sample_source *source,
                              const char *only, struct error *error);

const struct table *report_find_table(const struct report *report, const char *id,
                                      struct error *error);
const struct chart *report_find_chart(const struct report *report, const char *id,
                                      struct error *error);
/* NULL if there is none. */
struct section *report_find_section(const struct report *report, const char *id);
/* The section, if there is one and it is shown. */
struct section *report_shown_section(const struct report *report, const char *id);
/* Whether its section is shown, or the headline figures are and it is one of them. */
bool report_shows_line(const struct report *report, const struct line *line);
/* A sentence on how to read table_cell_standing; NULL for a single run. */
const char *report_explain_standing(const struct report *report);

static inline bool section_is_empty(const struct section *section)
{
    size_t texts = section->finding_count + section->summary_count + section->assessment_count;
    return section->table_count + section->chart_count + texts == 0;
}

/* The chart that shows the statement's figure, if the report has it. */
const struct chart *statement_find_chart(const struct report *report,
                                         const struct statement *statement);
/* Likewise its section. */
const struct section *statement_find_section(const struct report *report,
                                             const struct statement *statement);
/* A sentence on how to read a cell's margin; NULL if none has one. */
const char *report_explain_intervals(const struct report *report);

/* One that is about no single result. The texts are not copied. */
void section_add_finding(struct report *report, struct section *section,
                         const struct compared_run *run, const char *title, const char *text);
/* Whether this finding is the first of its test. */
bool section_opens_findings(const struct section *section, size_t finding);
/* Whether the section's title already says what its table's would. */
bool section_names_table(const struct section *section, size_t table);
