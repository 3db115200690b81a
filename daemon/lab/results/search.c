#include "daemon/lab/results/search.h"

#include "daemon/lab/results/loader.h"
#include "daemon/method/kind.h"

/* Holds the results of one run at a time, as a result is finished together with its run. */
struct cursor {
    struct arena arena;
    struct run_results results;
    int64_t run;
};

static void cursor_free(struct cursor *cursor)
{
    arena_free(&cursor->arena);
    *cursor = (struct cursor){0};
}

static bool cursor_load(struct cursor *cursor, struct db *db, int64_t run, struct error *error)
{
    cursor_free(cursor);
    cursor->run = run;
    AUTO_RESULT_READER struct result_reader reader = {&cursor->arena};
    return lab_load_results(db, 0, run, &reader, &cursor->results, error);
}

static const struct result *cursor_find(struct cursor *cursor, struct db *db, const json_t *row,
                                        struct error *error)
{
    int64_t run = json_get_integer(row, "run");
    if (run != cursor->run && !cursor_load(cursor, db, run, error))
        return NULL;
    for (size_t i = 0; i < cursor->results.count; i++)
        if (cursor->results.items[i].id == json_get_integer(row, "id"))
            return &cursor->results.items[i];
    error_write(error, ERROR_SYSTEM, "a result of run %lld cannot be read", (long long)run);
    return NULL;
}

static json_t *find_page(struct lab_context *context, const struct result_filter *filter,
                         struct page *page, struct error *error)
{
    json_t *rows = db_search_results(context->db, filter, page->after, page->limit + 1, error);
    return lab_close_page(rows, page);
}

json_t *lab_search_results(struct lab_context *context, const struct result_filter *filter,
                           struct page *page, struct error *error)
{
    CLEANUP(cursor_free) struct cursor cursor = {0};
    json_auto_t *rows = find_page(context, filter, page, error);
    for (size_t i = 0; i < json_array_size(rows); i++) {
        json_t *row = json_array_get(rows, i);
        const struct result *result = cursor_find(&cursor, context->db, row, error);
        if (result == NULL)
            return NULL;
        json_object_update_new(row, result_to_json(result));
    }
    return TAKE(rows);
}

/* Takes the rows. */
static bool add_names(struct tidy_columns *columns, enum tidy_source source, json_t *rows)
{
    for (size_t i = 0; i < json_array_size(rows); i++)
        tidy_add_column(columns, source, json_get_text_or_empty(json_array_get(rows, i), "name"));
    bool were_read = rows != NULL;
    json_decref(rows);
    return were_read;
}

static void add_figures(struct tidy_columns *columns, const struct kind *kind)
{
    for (size_t i = 0; i < kind_count_metrics(kind); i++)
        tidy_add_column(columns, TIDY_METRIC, kind->metrics[i]->name);
    for (size_t i = 0; i < kind_count_verdicts(kind); i++)
        tidy_add_column(columns, TIDY_VERDICT, kind->verdicts[i]->name);
}

bool lab_find_tidy_columns(struct lab_context *context, const struct result_filter *filter,
                           struct tidy_columns *columns, struct error *error)
{
    if (!add_names(columns, TIDY_SETTING, db_list_found_settings(context->db, filter, error)))
        return false;
    json_auto_t *kinds = db_list_found_kinds(context->db, filter, error);
    if (kinds == NULL)
        return false;
    for (size_t i = 0; i < json_array_size(kinds); i++)
        add_figures(columns, kind_of(json_get_text_or_empty(json_array_get(kinds, i), "name")));
    return add_names(columns, TIDY_METRIC, db_list_imported_metrics(context->db, filter, error));
}

bool lab_add_tidy_lines(struct lab_context *context, const struct result_filter *filter,
                        const struct tidy_columns *columns, struct page *page, struct buffer *out,
                        struct error *error)
{
    CLEANUP(cursor_free) struct cursor cursor = {0};
    json_auto_t *rows = find_page(context, filter, page, error);
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const json_t *row = json_array_get(rows, i);
        const struct result *result = cursor_find(&cursor, context->db, row, error);
        if (result == NULL)
            return false;
        tidy_put_line(columns, row, result, out);
    }
    return rows != NULL;
}
