/* The paper that goes with a drive: what it is, how it was tested, and every check. */

#include <math.h>
#include <string.h>

#include "daemon/report/export/acceptance.h"
#include "daemon/report/export/markup.h"
#include "daemon/report/export/page.h"
#include "daemon/report/settings.h"
#include "proto/text.h"
#include "proto/units.h"

/* Beyond so many checks and tests the print shrinks, to stay on one page while it can be read. */
enum { ROWS_AT_FULL_SIZE = 22 };
#define SMALLEST_PRINT 0.5

static void put_fact(struct buffer *out, const char *title, const char *text)
{
    if (text == NULL || text[0] == '\0')
        return;
    buffer_format(out, "<div><dt>%s</dt>", title);
    markup_add_between(out, "<dd>", text, "</dd></div>\n");
}

static void put_time(struct buffer *out, const char *title, const char *time)
{
    if (time == NULL)
        return;
    AUTO_FREE char *text = text_format("%.10s %.5s UTC", time, time + strlen("2026-01-31T"));
    put_fact(out, title, text);
}

static void put_number(struct buffer *out, const char *title, const json_t *run, const char *key)
{
    if (json_get_integer(run, key) != 0)
        buffer_format(out, "<div><dt>%s</dt><dd>%lld</dd></div>\n", title,
                      (long long)json_get_integer(run, key));
}

static void put_facts(struct buffer *out, const json_t *run)
{
    double capacity_bytes = json_get_number(run, "capacity_bytes");
    buffer_add_text(out, "<dl>\n");
    put_fact(out, "Model", json_get_text(run, "model"));
    put_fact(out, "Serial", json_get_text(run, "serial"));
    put_fact(out, "Firmware", json_get_text(run, "firmware"));
    if (capacity_bytes > 0)
        put_fact(out, "Capacity", units_format_size(capacity_bytes, UNITS_DECIMAL).text);
    put_fact(out, "Bench", json_get_text(run, "bench"));
    put_fact(out, "Bay", json_get_text(json_object_get(run, "drive_facts"), "port"));
    put_fact(out, "Suite", json_get_text(run, "suite"));
    put_number(out, "Suite version", run, "suite_version");
    put_number(out, "Run", run, "id");
    put_number(out, "Baseline run", run, "baseline");
    put_fact(out, "Ordered by", json_get_text(run, "submitter"));
    put_time(out, "Started", json_get_text(run, "started_at"));
    put_time(out, "Ended", json_get_text(run, "ended_at"));
    buffer_add_text(out, "</dl>\n");
}

static void put_cautions(struct buffer *out, const json_t *run)
{
    const json_t *deviations = json_object_get(run, "deviations");
    const char *target = json_get_text_or_empty(run, "target");
    AUTO_BUFFER struct buffer text = {0};
    if (!text_equal(target, "real"))
        buffer_format(&text, "The target is %s, not a real drive on this lab's bench. ", target);
    if (json_get_text(run, "error") != NULL)
        buffer_format(&text, "The run failed: %s. ", json_get_text(run, "error"));
    for (size_t i = 0; i < json_array_size(deviations); i++)
        buffer_format(&text, "%s%s ", i == 0 ? "Nonstandard: " : "",
                      json_get_text_or_empty(json_array_get(deviations, i), "message"));
    if (text.size > 0)
        markup_add_between(out, "<p class=\"notice\">", text.data, "</p>\n");
    if (json_get_text_or_empty(run, "note")[0] != '\0')
        markup_add_between(out, "<p>Note: ", json_get_text(run, "note"), "</p>\n");
}

static void put_outcome(struct buffer *out, const char *outcome)
{
    markup_add_between(out, "<strong class=\"outcome ", outcome != NULL ? outcome : "none", "\">");
    markup_add_between(out, "", outcome != NULL ? outcome : "no limits", "</strong>");
}

static void put_check(struct buffer *out, const json_t *check)
{
    markup_add_between(out, "<tr><td>", json_get_text_or_empty(check, "title"), "");
    if (json_get_text(check, "reason") != NULL)
        markup_add_between(out, "<small>", json_get_text(check, "reason"), "</small>");
    markup_add_between(out, "</td><td>", json_get_text_or_empty(check, "required"), "</td>");
    markup_add_between(out, "<td>", json_get_text_or_empty(check, "found"), "</td><td>");
    put_outcome(out, json_get_text(check, "outcome"));
    buffer_add_text(out, "</td></tr>\n");
}

static void put_checks(struct buffer *out, const json_t *checks)
{
    buffer_add_text(out, "<h3>Checks</h3>\n");
    if (json_array_size(checks) == 0) {
        buffer_add_text(out, "<p>The suite has no limits, so nothing was checked.</p>\n");
        return;
    }
    buffer_add_text(out, "<table><thead><tr><th>Check</th><th>Required</th><th>Found</th>"
                         "<th>Outcome</th></tr></thead><tbody>\n");
    for (size_t i = 0; i < json_array_size(checks); i++)
        put_check(out, json_array_get(checks, i));
    buffer_add_text(out, "</tbody></table>\n");
}

static void put_test(struct buffer *out, const json_t *test)
{
    json_auto_t *left_out = json_pack("{s:n,s:n,s:n,s:n}", "id", "title", "headline", "kind");
    AUTO_BUFFER struct buffer settings = {0};
    buffer_add_text(&settings, json_get_text_or_empty(test, "kind"));
    settings_add_all(&settings, test, left_out);
    markup_add_between(out, "<li><strong>", json_get_text_or_empty(test, "id"), ":</strong> ");
    markup_add_between(out, "", buffer_text(&settings), "</li>\n");
}

static void put_record(struct buffer *out, const json_t *run)
{
    const json_t *checks = json_object_get(run, "checks");
    const json_t *tests = json_object_get(json_object_get(run, "resolved_suite"), "tests");
    double rows = (double)(json_array_size(checks) + json_array_size(tests));
    double size = fmax(SMALLEST_PRINT, fmin(1, sqrt(ROWS_AT_FULL_SIZE / rows)));
    buffer_format(out, "<article class=\"record\" style=\"--size:%.2f\"><header>", size);
    markup_add_between(out, "<div><p class=\"subtitle\">Acceptance record</p><h1>",
                       json_get_text_or_empty(run, "label"), "</h1></div>");
    put_outcome(out, json_get_text(run, "acceptance"));
    buffer_add_text(out, "</header>\n");
    put_facts(out, run);
    put_cautions(out, run);
    put_checks(out, checks);
    buffer_add_text(out, "<h3>Method</h3><ul>\n");
    for (size_t i = 0; i < json_array_size(tests); i++)
        put_test(out, json_array_get(tests, i));
    buffer_add_text(out, "</ul>\n<p class=\"signature\"><span>Checked by</span><span>Date</span>"
                         "</p></article>\n");
}

void export_acceptance_records(const json_t *runs, struct buffer *out)
{
    AUTO_FREE char *title =
        json_array_size(runs) == 1
            ? text_format("Acceptance record %s",
                          json_get_text_or_empty(json_array_get(runs, 0), "serial"))
            : text_format("%zu acceptance records", json_array_size(runs));
    page_open(out, title);
    for (size_t i = 0; i < json_array_size(runs); i++)
        put_record(out, json_array_get(runs, i));
    page_close(out);
}
