#include "daemon/http/handlers/samples.h"

#include "daemon/lab/results/samples.h"
#include "proto/clock.h"
#include "proto/text.h"

enum { LEAST_POINTS = 2, MOST_POINTS = PAGE_DEFAULT_ITEMS * 2 };

static bool read_range(const struct call *call, struct sample_range *range, struct error *error)
{
    const uint64_t latest_ms = INT64_MAX / NS_PER_MS;
    uint64_t from_ms = 0;
    uint64_t to_ms = latest_ms;
    if (!call_count(call, "from_ms", 0, latest_ms, &from_ms, error))
        return false;
    if (!call_count(call, "to_ms", 0, latest_ms, &to_ms, error))
        return false;
    if (to_ms < from_ms)
        return error_set(error, ERROR_INVALID, "to_ms: must not be less than from_ms");
    *range = SAMPLE_RANGE_ALL;
    range->step = call_text(call, "step");
    range->from_ns = from_ms * NS_PER_MS;
    if (to_ms != latest_ms)
        range->to_ns = to_ms * NS_PER_MS;
    return true;
}

bool handle_list_samples(struct call *call, struct lab_context *lab, struct error *error)
{
    struct sample_range range;
    struct page page;
    uint64_t points = 0;
    if (!read_range(call, &range, error))
        return false;
    if (!call_page(call, &page, error))
        return false;
    if (!call_count(call, "points", LEAST_POINTS, MOST_POINTS, &points, error))
        return false;
    if (points == 0)
        return reply_list(call, lab_list_samples(lab, call->id, range, &page, error), &page);
    if (call_text(call, "after") != NULL || call_text(call, "limit") != NULL)
        return error_set(error, ERROR_INVALID,
                         "points: merged samples come whole, so leave out after and limit");
    return reply_list(call, lab_list_merged_samples(lab, call->id, range, points, error), NULL);
}

struct download {
    struct sample_stream *stream;
    bool of_run, is_csv;
    bool has_begun;
};

static void download_free(void *state)
{
    struct download *download = state;
    sample_stream_free(download->stream);
    free(download);
}

/* No samples are the end. */
static void add_csv(struct download *download, const struct sample_origin *origin,
                    const struct series *samples, struct buffer *out)
{
    if (!download->has_begun)
        export_samples_csv_head(download->of_run, out);
    download->has_begun = true;
    for (size_t i = 0; i < samples->count; i++)
        export_sample_csv(origin, &samples->items[i], download->of_run, out);
}

static void add_json(struct download *download, const struct sample_origin *origin,
                     const struct series *samples, struct buffer *out)
{
    if (!download->has_begun)
        buffer_add_text(out, "{\"items\":[");
    for (size_t i = 0; i < samples->count; i++) {
        json_auto_t *item = json_pack("{s:I, s:s, s:s}", "result", (json_int_t)origin->result,
                                      "test", origin->test, "title", origin->title);
        json_object_update_new(item, lab_describe_sample(origin, &samples->items[i]));
        buffer_add_text(out, download->has_begun ? ",\n" : "\n");
        download->has_begun = true;
        json_write(out, item);
    }
    if (samples->count == 0)
        buffer_add_text(out, "\n],\"next\":null}\n");
}

static bool add_piece(void *state, struct lab_context *lab, struct buffer *out, bool *ended,
                      struct error *error)
{
    struct download *download = state;
    struct sample_origin origin = {0};
    AUTO_SERIES struct series samples = {0};
    if (!sample_stream_read(download->stream, lab, &origin, &samples, error))
        return false;
    if (download->is_csv)
        add_csv(download, &origin, &samples, out);
    else
        add_json(download, &origin, &samples, out);
    *ended = samples.count == 0;
    return true;
}

/* NULL on failure. */
static struct download *open_download(const struct call *call, struct lab_context *lab, bool of_run,
                                      struct error *error)
{
    struct sample_range range;
    if (!read_range(call, &range, error))
        return NULL;
    struct sample_stream *stream = of_run ? lab_stream_run_samples(lab, call->id, range, error)
                                          : lab_stream_result_samples(lab, call->id, range, error);
    if (stream == NULL)
        return NULL;
    struct download *download = memory_new(1, sizeof *download);
    *download = (struct download){.stream = stream, .of_run = of_run};
    return download;
}

static bool reply_csv(struct call *call, struct lab_context *lab, bool of_run, struct error *error)
{
    struct download *download = open_download(call, lab, of_run, error);
    if (download == NULL)
        return false;
    download->is_csv = true;
    AUTO_FREE char *name =
        text_format("%s-%lld-samples.csv", of_run ? "run" : "result", (long long)call->id);
    reply_as_download(call, name);
    return reply_stream(call, "text/csv; charset=utf-8",
                        (struct reply_source){add_piece, download_free, download});
}

bool handle_get_samples_csv(struct call *call, struct lab_context *lab, struct error *error)
{
    return reply_csv(call, lab, false, error);
}

bool handle_get_run_samples_csv(struct call *call, struct lab_context *lab, struct error *error)
{
    return reply_csv(call, lab, true, error);
}

bool handle_get_run_samples(struct call *call, struct lab_context *lab, struct error *error)
{
    struct download *download = open_download(call, lab, true, error);
    if (download == NULL)
        return false;
    return reply_stream(call, "application/json",
                        (struct reply_source){add_piece, download_free, download});
}
