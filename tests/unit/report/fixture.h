/* Comparisons made from a few literal results. */
#pragma once

#include "daemon/report/export/export.h"
#include "tests/unit/unit.h"

/* Runs 1, 2, ... of real drives on one bench; `changes` is a JSON list of what differs in each. */
struct comparison *make_comparison(const char *changes, int64_t reference);
struct comparison *make_grouped_comparison(const char *changes, int64_t reference,
                                           enum grouping grouping);
/* The store's documents, as text. */
struct literal_result {
    const char *test, *kind, *title, *point, *definition, *state;
    const char *deviations, *flags, *metrics, *verdicts, *corrections;
    const char *reason, *note, *sentence, *findings;
    int version, repeat;
    bool headline, excluded;
};

/* What is left out is that of a finished random read. */
void add_result(struct comparison *comparison, size_t run, struct literal_result result);
/* Several that are finished together, as those of a run are. */
void add_results(struct comparison *comparison, size_t run, const struct literal_result *literals,
                 size_t count);
/* Ranks the comparison, and gives its report with the tables. */
struct report *make_report(struct comparison *comparison);
/* The comparison as a client reads it. It lives in the comparison's arena. */
const json_t *export_and_parse(struct comparison *comparison);
/* One member of each cell of the row for this metric or verdict, as a JSON list. */
const char *list_cells(struct comparison *comparison, const char *name, const char *member);
