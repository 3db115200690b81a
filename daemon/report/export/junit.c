/* JUnit's XML. What is undecided is an error, because a skipped test leaves a build green. */
#include "daemon/report/export/acceptance.h"
#include "daemon/report/export/markup.h"
#include "proto/text.h"

struct tally {
    size_t tests, failures, errors, skipped;
};

/* Counts it, and gives the element that tells its outcome, or NULL for a pass. */
static const char *count_case(struct tally *tally, const char *outcome)
{
    tally->tests++;
    if (text_equal(outcome, "pass"))
        return NULL;
    if (text_equal(outcome, "fail")) {
        tally->failures++;
        return "failure";
    }
    if (text_equal(outcome, "undecided")) {
        tally->errors++;
        return "error";
    }
    tally->skipped++;
    return "skipped";
}

static void put_tally(struct buffer *out, const struct tally *tally)
{
    buffer_format(out, " tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" skipped=\"%zu\">\n",
                  tally->tests, tally->failures, tally->errors, tally->skipped);
}

static void put_case(struct buffer *out, const char *suite, const json_t *check,
                     struct tally *tally)
{
    const char *element = count_case(tally, json_get_text(check, "outcome"));
    const char *message = json_get_text_or_empty(check, "message");
    markup_add_between(out, "    <testcase classname=\"", suite, "\"");
    markup_add_between(out, " name=\"", json_get_text_or_empty(check, "title"), ", ");
    markup_add_between(out, "", json_get_text_or_empty(check, "required"), "\">");
    if (element != NULL) {
        buffer_format(out, "<%s", element);
        markup_add_between(out, " message=\"", message, "\"/>");
    }
    markup_add_between(out, "<system-out>", message, "</system-out></testcase>\n");
}

/* A run without checks must not read as one that passed them. */
static json_t *stand_in_for_checks(const json_t *run)
{
    bool broke = text_equal(json_get_text(run, "state"), "failed");
    return json_pack("[{s:s, s:s, s:s, s:s}]", "outcome", broke ? "undecided" : "none", "title",
                     "The run", "required", "no limits", "message",
                     broke ? json_get_text_or_empty(run, "error") : "Its suite has no limits.");
}

static void put_properties(struct buffer *out, const json_t *run)
{
    static const char *const keys[] = {"model", "serial", "firmware", "bench",
                                       "suite", "target", "state",    "acceptance"};
    buffer_add_text(out, "    <properties>\n");
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        if (json_get_text(run, keys[i]) == NULL)
            continue;
        buffer_format(out, "      <property name=\"%s\"", keys[i]);
        markup_add_between(out, " value=\"", json_get_text(run, keys[i]), "\"/>\n");
    }
    buffer_format(out, "      <property name=\"standard\" value=\"%s\"/>\n    </properties>\n",
                  json_get_flag(run, "standard") ? "true" : "false");
}

static void put_suite(struct buffer *out, const json_t *run, struct tally *total)
{
    AUTO_FREE char *name =
        text_format("%s %s, run %lld", json_get_text_or_empty(run, "label"),
                    json_get_text_or_empty(run, "serial"), (long long)json_get_integer(run, "id"));
    json_t *own = json_object_get(run, "checks");
    json_auto_t *checks = json_array_size(own) > 0 ? json_incref(own) : stand_in_for_checks(run);
    struct tally tally = {0};
    AUTO_BUFFER struct buffer cases = {0};
    for (size_t i = 0; i < json_array_size(checks); i++) {
        put_case(&cases, name, json_array_get(checks, i), &tally);
        count_case(total, json_get_text(json_array_get(checks, i), "outcome"));
    }
    markup_add_between(out, "  <testsuite name=\"", name, "\"");
    buffer_format(out, " timestamp=\"%.19s\"", json_get_text_or_empty(run, "created_at"));
    put_tally(out, &tally);
    put_properties(out, run);
    buffer_format(out, "%s  </testsuite>\n", buffer_text(&cases));
}

void export_junit(const json_t *runs, struct buffer *out)
{
    struct tally total = {0};
    AUTO_BUFFER struct buffer suites = {0};
    for (size_t i = 0; i < json_array_size(runs); i++)
        put_suite(&suites, json_array_get(runs, i), &total);
    buffer_add_text(out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"ssdlab\"");
    put_tally(out, &total);
    buffer_format(out, "%s</testsuites>\n", buffer_text(&suites));
}
