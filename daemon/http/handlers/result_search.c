#include "daemon/http/handlers/result_search.h"

#include "daemon/lab/results/search.h"

/* A result as JSON takes about 10 KiB while its page is made. */
enum { MOST_LISTED = 1000, LINES_A_PIECE = 500 };

struct download {
    json_t *query; /* which the filter borrows from */
    struct result_filter filter;
    struct tidy_columns columns;
    struct page page;
};

static bool add_piece(void *state, struct lab_context *lab, struct buffer *out, bool *ended,
                      struct error *error)
{
    struct download *download = state;
    struct page *page = &download->page;
    if (page->after == 0)
        tidy_put_header(&download->columns, out);
    if (!lab_add_tidy_lines(lab, &download->filter, &download->columns, page, out, error))
        return false;
    page->after = page->next;
    *ended = page->next == 0;
    return true;
}

static void release_download(void *state)
{
    struct download *download = state;
    json_decref(download->query);
    tidy_columns_free(&download->columns);
    free(download);
}

static bool reply_csv(struct call *call, struct lab_context *lab,
                      const struct result_filter *filter, struct error *error)
{
    if (call_text(call, "after") != NULL || call_text(call, "limit") != NULL)
        return error_set(error, ERROR_INVALID, "CSV has no pages: leave out after and limit");
    struct download *download = memory_new(1, sizeof *download);
    download->query = json_incref(call->query);
    download->filter = *filter;
    download->page.limit = LINES_A_PIECE;
    if (!lab_find_tidy_columns(lab, filter, &download->columns, error)) {
        release_download(download);
        return false;
    }
    reply_as_download(call, "results.csv");
    return reply_stream(call, "text/csv; charset=utf-8",
                        (struct reply_source){add_piece, release_download, download});
}

static bool read_filter(const struct call *call, struct result_filter *filter, struct error *error)
{
    int state = 0;
    if (!call_word(call, "state", result_state_names, &state, error))
        return false;
    filter->test = call_text(call, "test");
    filter->kind = call_text(call, "kind");
    filter->state = call_text(call, "state");
    return call_selection(call, &filter->selection, error);
}

bool handle_search_results(struct call *call, struct lab_context *lab, struct error *error)
{
    enum { AS_JSON, AS_CSV };
    static const char *const formats[] = {"json", "csv", NULL};
    int format = AS_JSON;
    struct result_filter filter = {0};
    struct page page;
    if (!call_word(call, "format", formats, &format, error))
        return false;
    if (!read_filter(call, &filter, error))
        return false;
    if (format == AS_CSV)
        return reply_csv(call, lab, &filter, error);
    if (!call_page(call, &page, error))
        return false;
    if (page.limit > MOST_LISTED)
        page.limit = MOST_LISTED;
    return reply_list(call, lab_search_results(lab, &filter, &page, error), &page);
}
