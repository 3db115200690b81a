#include "daemon/http/handlers/charts.h"

#include "daemon/http/handlers/report_request.h"
#include "daemon/lab/results/comparisons.h"
#include "daemon/lab/results/sample_loader.h"
#include "daemon/report/export/export.h"
#include "daemon/report/picture/picture.h"

enum chart_format { CHART_AS_JSON, CHART_AS_SVG, CHART_AS_PNG };

static bool reply_chart(struct call *call, const struct report *report, struct error *error)
{
    static const char *const formats[] = {"json", "svg", "png", NULL};
    static const char *const content_types[] = {"application/json", "image/svg+xml", "image/png"};
    int format = CHART_AS_JSON;
    if (!call_word(call, "format", formats, &format, error))
        return false;
    const struct chart *chart = report_find_chart(report, call->name, error);
    if (chart == NULL)
        return false;
    AUTO_BUFFER struct buffer out = {0};
    if (format == CHART_AS_JSON)
        export_chart_json(chart, &out);
    else if (format == CHART_AS_SVG)
        picture_add_svg(chart, report->options.pictures, &out);
    else if (!picture_add_png(chart, report->options.pictures, &out, error))
        return false;
    return reply_bytes(call, content_types[format], &out);
}

static bool reply_charts(struct call *call, const struct report *report, struct error *error)
{
    static const char *const formats[] = {"json", NULL};
    if (call->name != NULL)
        return reply_chart(call, report, error);
    int format = CHART_AS_JSON;
    if (!call_word(call, "format", formats, &format, error))
        return false;
    AUTO_BUFFER struct buffer out = {0};
    export_charts_json(report, &out);
    return reply_bytes(call, "application/json", &out);
}

bool handle_get_compared_charts(struct call *call, struct lab_context *lab, struct error *error)
{
    AUTO_REPORT_REQUEST struct report_request request = {0};
    if (!report_request_open(call, lab, &request, error))
        return false;
    if (!report_request_add_charts(lab, request.report, call->name, error))
        return false;
    return reply_charts(call, request.report, error);
}

bool handle_get_result_charts(struct call *call, struct lab_context *lab, struct error *error)
{
    AUTO_REPORT_REQUEST struct report_request request = {0};
    request.comparison = lab_compare_result(lab, call->id, error);
    if (!report_request_lay_out(call, &request, error))
        return false;
    AUTO_SAMPLE_LOADER struct sample_loader loader = {lab};
    struct sample_source source = sample_loader_source(&loader);
    if (!report_add_result_charts(request.report, &source, call->name, error))
        return false;
    return reply_charts(call, request.report, error);
}
