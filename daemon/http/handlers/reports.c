#include "daemon/http/handlers/reports.h"

#include "daemon/http/service.h"
#include "daemon/lab/results/acceptance.h"
#include "daemon/lab/results/comparisons.h"
#include "daemon/lab/results/leagues.h"
#include "daemon/report/export/acceptance.h"
#include "daemon/report/export/export.h"
#include "proto/file.h"
#include "proto/text.h"

enum format {
    FORMAT_JSON,
    FORMAT_CSV,
    FORMAT_MD,
    FORMAT_XLSX,
    FORMAT_HTML,
    FORMAT_ZIP,
    FORMAT_JUNIT,
    FORMAT_RECORDS
};

static const char *const format_names[] = {"json", "csv",   "md",      "xlsx", "html",
                                           "zip",  "junit", "records", NULL};
static const char *const table_format_names[] = {"json", "csv", "md", "xlsx", "html", NULL};
static const char *const content_types[] = {
    "application/json",
    "text/csv; charset=utf-8",
    "text/markdown; charset=utf-8",
    "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "text/html; charset=utf-8",
    "application/zip",
    "application/xml",
    "text/html; charset=utf-8",
};

static void name_download(struct call *call, enum format format, const char *stem)
{
    if (format == FORMAT_JSON || format == FORMAT_HTML || format == FORMAT_RECORDS)
        return;
    AUTO_FREE char *file_name =
        text_format("%s.%s", stem, format == FORMAT_JUNIT ? "xml" : format_names[format]);
    reply_as_download(call, file_name);
}

static bool reply_in_format(struct call *call, enum format format, const char *stem,
                            struct buffer *content)
{
    name_download(call, format, stem);
    return reply_bytes(call, content_types[format], content);
}

static bool reply_zip(struct call *call, const struct report *report, const char *stem,
                      struct error *error)
{
    int file = file_open_scratch(call->service->data_folder, error);
    if (file < 0)
        return false;
    if (!export_zip(report, file, error)) {
        close(file);
        return false;
    }
    name_download(call, FORMAT_ZIP, stem);
    return reply_file(call, content_types[FORMAT_ZIP], file);
}

static bool reply_page(struct call *call, const struct report *report, struct error *error)
{
    AUTO_BUFFER struct buffer out = {0};
    AUTO_SPILL struct spill spill = {.folder = call->service->data_folder, .file = -1};
    export_html(report, &out, &spill);
    if (!spill_finish(&spill, &out, error))
        return false;
    int file = spill.file;
    spill.file = -1;
    if (file >= 0)
        return reply_file(call, content_types[FORMAT_HTML], file);
    return reply_bytes(call, content_types[FORMAT_HTML], &out);
}

static bool shows_charts(enum format format)
{
    return format == FORMAT_XLSX || format == FORMAT_HTML || format == FORMAT_ZIP;
}

enum lane choose_report_lane(const struct call *call)
{
    int format = text_find_word(format_names, call_text(call, "format"));
    bool is_document = format == FORMAT_CSV || (format >= 0 && shows_charts((enum format)format));
    return is_document ? LANE_BULK : LANE_HEAVY;
}

/* These formats are about each run on its own, and need no comparison. */
static bool reply_acceptance(struct call *call, struct lab_context *lab, enum format format,
                             struct error *error)
{
    int units = UNITS_BINARY;
    if (!call_word(call, "units", unit_system_names, &units, error))
        return false;
    json_auto_t *choice = report_request_read_choice(call, lab, error);
    if (choice == NULL)
        return false;
    if (!lab_check_choice(choice, error))
        return false;
    json_auto_t *runs =
        lab_list_acceptances(lab, json_object_get(choice, "runs"), (enum unit_system)units, error);
    if (runs == NULL)
        return false;
    AUTO_BUFFER struct buffer out = {0};
    if (format == FORMAT_JUNIT)
        export_junit(runs, &out);
    else
        export_acceptance_records(runs, &out);
    return reply_in_format(call, format, "acceptance", &out);
}

bool handle_compare(struct call *call, struct lab_context *lab, struct error *error)
{
    static void (*const writers[])(const struct report *,
                                   struct buffer *) = {export_json, export_csv, export_markdown};
    AUTO_REPORT_REQUEST struct report_request request = {0};
    AUTO_BUFFER struct buffer out = {0};
    const char *stem = call_text_or(call, "name", "comparison");
    int format = FORMAT_JSON;
    if (!call_word(call, "format", format_names, &format, error))
        return false;
    if (format == FORMAT_JUNIT || format == FORMAT_RECORDS)
        return reply_acceptance(call, lab, (enum format)format, error);
    if (!report_request_open(call, lab, &request, error))
        return false;
    report_add_tables(request.report);
    if (shows_charts((enum format)format) &&
        !report_request_add_charts(lab, request.report, NULL, error))
        return false;
    if (format == FORMAT_ZIP)
        return reply_zip(call, request.report, stem, error);
    if (format == FORMAT_HTML)
        return reply_page(call, request.report, error);
    if (format != FORMAT_XLSX)
        writers[format](request.report, &out);
    else if (!export_xlsx(request.report, &out, error))
        return false;
    return reply_in_format(call, (enum format)format, stem, &out);
}

static json_t *describe_table(const struct table *table)
{
    return json_pack("{s:s,s:s,s:o,s:o}", "id", table->id, "section", table->section, "title",
                     json_text(table->title), "subtitle",
                     table->subtitle != NULL ? json_text(table->subtitle) : json_null());
}

bool handle_list_compared_tables(struct call *call, struct lab_context *lab, struct error *error)
{
    AUTO_REPORT_REQUEST struct report_request request = {0};
    if (!report_request_open(call, lab, &request, error))
        return false;
    report_add_tables(request.report);
    json_t *items = json_array();
    for (size_t i = 0; i < request.report->section_count; i++) {
        const struct section *section = request.report->sections[i];
        for (size_t table = 0; table < section->table_count; table++)
            json_array_append_new(items, describe_table(section->tables[table]));
    }
    return reply_list(call, items, NULL);
}

bool handle_get_compared_table(struct call *call, struct lab_context *lab, struct error *error)
{
    static void (*const writers[])(const struct table *, struct buffer *) = {
        export_table_json, export_table_csv,
        export_table_markdown, [FORMAT_HTML] = export_table_html};
    AUTO_REPORT_REQUEST struct report_request request = {0};
    AUTO_BUFFER struct buffer out = {0};
    int format = FORMAT_JSON;
    if (!call_word(call, "format", table_format_names, &format, error))
        return false;
    if (!report_request_open(call, lab, &request, error))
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

bool handle_list_leagues(struct call *call, struct lab_context *lab, struct error *error)
{
    return reply_list(call, lab_list_leagues(lab, error), NULL);
}
