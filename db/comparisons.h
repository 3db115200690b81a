/* What a comparison reads, and the comparisons that are saved. The caller owns what is returned. */
#pragma once

#include "db/db.h"
#include "proto/json.h"

enum result_text {
    RESULT_TEST,
    RESULT_KIND,
    RESULT_TITLE,
    RESULT_POINT,
    RESULT_DEFINITION,
    RESULT_STATE,
    RESULT_DEVIATIONS,
    RESULT_FLAGS,
    RESULT_METRICS,
    RESULT_VERDICTS,
    RESULT_CORRECTIONS,
    RESULT_REASON,
    RESULT_NOTE,
    RESULT_SENTENCE,
    RESULT_FINDINGS,
    RESULT_TEXT_COUNT,
};

/* Unparsed, because a comparison reads thousands. The texts last until the visit returns. */
struct result_row {
    int64_t id;
    const char *texts[RESULT_TEXT_COUNT];
    int64_t pause_ns; /* -1 if there is none */
    bool headline, excluded;
};

struct result_visitor {
    void (*visit)(const struct result_row *row, void *context);
    void *context;
};

/* `frozen` is the id of a frozen comparison to read from, or 0 for the present state. */
json_t *db_get_compared_run(struct db *db, int64_t frozen, int64_t run, struct error *error);
/* The latest attempt of each, in suite order. */
bool db_visit_run_results(struct db *db, int64_t frozen, int64_t run, struct result_visitor visitor,
                          struct error *error);
bool db_visit_result(struct db *db, int64_t id, struct result_visitor visitor, struct error *error);
bool db_find_result_run(struct db *db, int64_t result, int64_t *run, struct error *error);

/* {id, name, title, mode, runs, reference, sections, units, saved_at}, with the runs of today. */
json_t *db_get_comparison(struct db *db, const char *name, struct error *error);
json_t *db_list_comparisons(struct db *db, struct error *error);
/* Replaces one of that name. settings: {title, mode, sections, units, reference}; runs are rows of
 * db_get_compared_run's. */
bool db_save_comparison(struct db *db, const char *name, const json_t *settings, const json_t *runs,
                        struct error *error);
bool db_delete_comparison(struct db *db, const char *name, struct error *error);
/* [{name}] of the frozen comparisons that show this run. */
json_t *db_list_freezers(struct db *db, int64_t run, struct error *error);
