#include "daemon/http/handlers/reports.h"

#include <string.h>

#include "daemon/lab/results/comparisons.h"
#include "daemon/report/export/export.h"
#include "proto/text.h"

enum format { FORMAT_JSON, FORMAT_CSV, FORMAT_MD, FORMAT_XLSX, FORMAT_HTML };

static const char *const format_names[] = {"json", "csv", "md", "xlsx", "html", NULL};
static const char *const content_types[] = {
    "application/json",
    "text/csv; charset=utf-8",
    "text/markdown; charset=utf-8",
    "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "text/html; charset=utf-8",
};

/* A report, and what it borrows from. */
struct request {
    json_t *choice;
    struct comparison *comparison;
    struct report *report;
};

#define AUTO_REQUEST CLEANUP(request_free)

static void request_free(struct request *request)
{
    comparison_release(&request->comparison);
    json_decref(request->choice);
}

static json_t *split_list(const char *text)
{
    json_t *words = json_array();
    AUTO_FREE char *copy = memory_copy_text(text);
    for (char *rest = copy, *word; (word = strsep(&rest, ", ")) != NULL;)
        if (word[0] != '\0')
            json_array_append_new(words, json_text(word));
    return words;
}

static json_t *choose_runs(const char *text, struct error *error)
{
    json_auto_t *ids = split_list(text);
    for (size_t i = 0; i < json_array_size(ids); i++) {
        uint64_t id;
        if (!units_parse_count(json_string_value(json_array_get(ids, i)), 1, INT64_MAX, &id,
                               error)) {
            error_write(error, ERROR_INVALID, "runs: must be ids of runs, such as 3,7,9");
            return NULL;
        }
        json_array_set_new(ids, i, json_integer((json_int_t)id));
    }
    return json_pack("{s:O}", "runs", ids);
}

/* In the shape of a saved comparison. */
static json_t *read_choice(const struct call *call, struct lab_context *lab, struct error *error)
{
    const char *runs = call_text(call, "runs"), *name = call_text(call, "name");
    uint64_t reference = 0;
    if ((runs == NULL) == (name == NULL)) {
        error_write(error, ERROR_INVALID,
                    "give either runs, such as runs=3,7,9, or the name of a saved comparison");
        return NULL;
    }
    json_auto_t *choice =
        name != NULL ? lab_get_comparison(lab, name, error) : choose_runs(runs, error);
    if (choice == NULL || !call_count(call, "reference", 1, INT64_MAX, &reference, error))
        return NULL;
    if (reference != 0)
        json_set_count(choice, "reference", reference);
    if (call_text(call, "sections") != NULL)
        json_object_set_new(choice, "sections", split_list(call_text(call, "sections")));
    return TAKE(choice);
}

static bool lay_out(const struct call *call, struct request *request, struct error *error)
{
    const json_t *choice = request->choice;
    int units =
        text_equal(json_get_text(choice, "units"), "decimal") ? UNITS_DECIMAL : UNITS_BINARY;
    uint64_t points = 0;
    bool rows = true;
    if (request->comparison == NULL ||
        !call_word(call, "units", unit_system_names, &units, error) ||
        !call_count(call, "points", CHART_LEAST_POINTS, CHART_MOST_POINTS, &points, error) ||
        !call_flag(call, "rows", &rows, error))
        return false;
    const char *name = json_get_text(choice, "name"), *title = json_get_text(choice, "title");
    struct report_options options = {
        .name = name,
        .title = title != NULL && title[0] != '\0' ? title : name,
        .sections = json_object_get(choice, "sections"),
        .units = (enum unit_system)units,
        .points = points,
        .without_rows = !rows,
    };
    request->report = report_new(request->comparison, &options, error);
    return request->report != NULL;
}

static bool open_request(const struct call *call, struct lab_context *lab, struct request *request,
                         struct error *error)
{
    request->choice = read_choice(call, lab, error);
    if (request->choice != NULL)
        request->comparison = lab_compare(lab, request->choice, error);
    return lay_out(call, request, error);
}

static bool add_charts(struct lab_context *lab, struct report *report, const char *only,
                       struct error *error)
{
    AUTO_SAMPLE_LOADER struct sample_loader loader = {lab};
    struct sample_source source = sample_loader_source(&loader);
    return report_add_charts(report, &source, only, error);
}

static bool reply_in_format(struct call *call, enum format format, const char *stem,
                            struct buffer *content)
{
    if (format != FORMAT_JSON && format != FORMAT_HTML) {
        AUTO_FREE char *file_name = text_format("%s.%s", stem, format_names[format]);
        reply_as_download(call, file_name);
    }
    return reply_bytes(call, content_types[format], content);
}

bool handle_compare(struct call *call, struct lab_context *lab, struct error *error)
{
    static void (*const writers[])(const struct report *, struct buffer *) = {
        export_json, export_csv, export_markdown, [FORMAT_HTML] = export_html};
    AUTO_REQUEST struct request request = {0};
    AUTO_BUFFER struct buffer out = {0};
    int format = FORMAT_JSON;
    if (!call_word(call, "format", format_names, &format, error) ||
        !open_request(call, lab, &request, error))
        return false;
    if (format != FORMAT_CSV)
        report_add_tables(request.report);
    if ((format == FORMAT_XLSX || format == FORMAT_HTML) &&
        !add_charts(lab, request.report, NULL, error))
        return false;
    if (format != FORMAT_XLSX)
        writers[format](request.report, &out);
    else if (!export_xlsx(request.report, &out, error))
        return false;
    return reply_in_format(call, (enum format)format, call_text_or(call, "name", "comparison"),
                           &out);
}

bool handle_get_compared_table(struct call *call, struct lab_context *lab, struct error *error)
{
    static void (*const writers[])(const struct table *, struct buffer *) = {
        export_table_json, export_table_csv,
        export_table_markdown, [FORMAT_HTML] = export_table_html};
    AUTO_REQUEST struct request request = {0};
    AUTO_BUFFER struct buffer out = {0};
    int format = FORMAT_JSON;
    if (!call_word(call, "format", format_names, &format, error) ||
        !open_request(call, lab, &request, error))
        return false;
    report_add_tables(request.report);
    const struct table *table = report_find_table(request.report, call->name, error);
    if (table == NULL)
        return false;
    if (format != FORMAT_XLSX)
        writers[format](table, &out);
    else if (!export_table_xlsx(table, &out, error))
        return false;
    return reply_in_format(call, (enum format)format, table->id, &out);
}

static bool reply_charts(struct call *call, const struct report *report, struct error *error)
{
    static const char *const of_one[] = {"json", "svg", NULL}, *const of_list[] = {"json", NULL};
    AUTO_BUFFER struct buffer out = {0};
    int as_svg = 0;
    if (!call_word(call, "format", call->name != NULL ? of_one : of_list, &as_svg, error))
        return false;
    if (call->name == NULL) {
        export_charts_json(report, &out);
    } else {
        const struct chart *chart = report_find_chart(report, call->name, error);
        if (chart == NULL)
            return false;
        (as_svg ? export_chart_svg : export_chart_json)(chart, &out);
    }
    return reply_bytes(call, as_svg ? "image/svg+xml" : content_types[FORMAT_JSON], &out);
}

bool handle_get_compared_charts(struct call *call, struct lab_context *lab, struct error *error)
{
    AUTO_REQUEST struct request request = {0};
    return open_request(call, lab, &request, error) &&
           add_charts(lab, request.report, call->name, error) &&
           reply_charts(call, request.report, error);
}

bool handle_get_result_charts(struct call *call, struct lab_context *lab, struct error *error)
{
    AUTO_REQUEST struct request request = {.comparison = lab_compare_result(lab, call->id, error)};
    AUTO_SAMPLE_LOADER struct sample_loader loader = {lab};
    struct sample_source source = sample_loader_source(&loader);
    return lay_out(call, &request, error) &&
           report_add_result_charts(request.report, &source, error) &&
           reply_charts(call, request.report, error);
}

bool handle_get_samples_csv(struct call *call, struct lab_context *lab, struct error *error)
{
    json_auto_t *result = lab_get_result(lab, call->id, error);
    AUTO_SAMPLE_LOADER struct sample_loader loader = {lab};
    struct sample_source source = sample_loader_source(&loader);
    const struct step_record *steps;
    size_t count;
    if (result == NULL || !source.load(source.context, call->id, &steps, &count, error))
        return false;
    AUTO_BUFFER struct buffer out = {0};
    export_samples_csv(steps, count, &out);
    AUTO_FREE char *stem = text_format("result-%lld-samples", (long long)call->id);
    return reply_in_format(call, FORMAT_CSV, stem, &out);
}

bool handle_list_comparisons(struct call *call, struct lab_context *lab, struct error *error)
{
    return reply_list(call, lab_list_comparisons(lab, error), NULL);
}

bool handle_get_comparison(struct call *call, struct lab_context *lab, struct error *error)
{
    return reply_json(call, lab_get_comparison(lab, call->name, error));
}

bool handle_put_comparison(struct call *call, struct lab_context *lab, struct error *error)
{
    return reply_json(call, lab_save_comparison(lab, call->name, call->json, error));
}

bool handle_delete_comparison(struct call *call, struct lab_context *lab, struct error *error)
{
    return lab_delete_comparison(lab, call->name, error);
}
