#include "daemon/http/handlers/report_request.h"

#include <math.h>
#include <string.h>

#include "daemon/lab/results/comparisons.h"
#include "daemon/lab/results/leagues.h"
#include "daemon/lab/results/sample_loader.h"
#include "daemon/lab/results/saved_comparisons.h"
#include "daemon/report/numbers.h"
#include "proto/text.h"

void report_request_free(struct report_request *request)
{
    comparison_release(&request->comparison);
    json_decref(request->choice);
}

static json_t *choose_runs(const char *text, struct error *error)
{
    json_auto_t *ids = json_split_list(text);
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

static json_t *list_selected(const struct call *call, struct lab_context *lab,
                             enum grouping grouping, struct error *error)
{
    struct selection selection;
    bool all = false;
    if (!call_selection(call, &selection, error))
        return NULL;
    if (!call_flag(call, "all", &all, error))
        return NULL;
    return lab_select_runs(lab, &selection, grouping, all, error);
}

bool report_request_follow_selection(struct lab_context *lab, json_t *saved, struct error *error)
{
    const struct call asked = {.query = json_object_get(saved, "selection")};
    if (!call_has_selection(&asked) || text_equal(json_get_text(saved, "mode"), "frozen"))
        return true;
    int grouping = text_find_word(grouping_names, json_get_text(saved, "group"));
    json_t *ids = list_selected(&asked, lab, (enum grouping)grouping, error);
    if (ids == NULL)
        return false;
    json_object_set_new(saved, "runs", ids);
    return lab_mend_choice(lab, saved, error);
}

static json_t *choose_saved(const char *name, struct lab_context *lab, struct error *error)
{
    json_auto_t *saved = lab_get_comparison(lab, name, error);
    if (saved == NULL)
        return NULL;
    if (!report_request_follow_selection(lab, saved, error))
        return NULL;
    return TAKE(saved);
}

static json_t *select_runs(const struct call *call, struct lab_context *lab, enum grouping grouping,
                           struct error *error)
{
    json_auto_t *ids = list_selected(call, lab, grouping, error);
    if (ids == NULL)
        return NULL;
    if (json_array_size(ids) == 0) {
        error_write(error, ERROR_NOT_FOUND, "no finished run matches this choice");
        return NULL;
    }
    return json_pack("{s:O}", "runs", ids);
}

static json_t *choose_league(const struct call *call, struct lab_context *lab, struct error *error)
{
    static const char *const others[] = {"runs", "name",  "bench", "model", "firmware",
                                         "tag",  "suite", "since", "until", "all"};
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        if (call_text(call, others[i]) != NULL) {
            error_write(error, ERROR_INVALID,
                        "%s: a league has every drive; choose by suite instead", others[i]);
            return NULL;
        }
    }
    struct selection selection;
    uint64_t with = 0;
    if (!call_selection(call, &selection, error))
        return NULL;
    if (!call_count(call, "with", 1, INT64_MAX, &with, error))
        return NULL;
    struct league league = {call_text(call, "league"), selection.target, (int64_t)with};
    return lab_choose_league(lab, &league, error);
}

static json_t *find_runs(const struct call *call, struct lab_context *lab, enum grouping grouping,
                         struct error *error)
{
    const char *runs = call_text(call, "runs"), *name = call_text(call, "name");
    if (call_text(call, "league") != NULL)
        return choose_league(call, lab, error);
    if (call_text(call, "with") != NULL) {
        error_write(error, ERROR_INVALID, "with: needs a league");
        return NULL;
    }
    if ((runs != NULL) + (name != NULL) + call_has_selection(call) != 1) {
        error_write(error, ERROR_INVALID,
                    "give either runs, such as runs=3,7,9, the name of a saved comparison, or a "
                    "choice by " SELECTION_QUERY);
        return NULL;
    }
    if (name != NULL)
        return choose_saved(name, lab, error);
    return runs != NULL ? choose_runs(runs, error) : select_runs(call, lab, grouping, error);
}

static bool skip_missing(const struct call *call, struct lab_context *lab, json_t *choice,
                         struct error *error)
{
    bool skips = false;
    if (!call_flag(call, "skip_missing", &skips, error))
        return false;
    if (!skips)
        return true;
    if (!lab_mend_choice(lab, choice, error))
        return false;
    if (json_array_size(json_object_get(choice, "runs")) > 0)
        return true;
    return error_set(error, ERROR_NOT_FOUND, "all of these runs have been deleted");
}

json_t *report_request_read_choice(const struct call *call, struct lab_context *lab,
                                   struct error *error)
{
    uint64_t reference = 0;
    int grouping = GROUP_BY_DEFAULT;
    if (!call_word(call, "group", grouping_names, &grouping, error))
        return NULL;
    json_auto_t *choice = find_runs(call, lab, (enum grouping)grouping, error);
    if (choice == NULL)
        return NULL;
    if (!call_count(call, "reference", 1, INT64_MAX, &reference, error))
        return NULL;
    if (grouping != GROUP_BY_DEFAULT)
        json_set_text(choice, "group", grouping_names[grouping]);
    if (reference != 0)
        json_set_count(choice, "reference", reference);
    if (!skip_missing(call, lab, choice, error))
        return NULL;
    if (call_text(call, "sections") != NULL)
        json_object_set_new(choice, "sections", json_split_list(call_text(call, "sections")));
    return TAKE(choice);
}

static bool read_picture_options(const struct call *call, const struct comparison *comparison,
                                 struct picture_options *options, struct error *error)
{
    static const char *const layouts[] = {"auto", "overlaid", "apart", NULL};
    uint64_t width = 0, height = 0, highlight = 0;
    int layout = PICTURE_BY_COUNT;
    if (!call_count(call, "width", PICTURE_LEAST_PX, PICTURE_MOST_PX, &width, error))
        return false;
    if (!call_count(call, "height", PICTURE_LEAST_PX, PICTURE_MOST_PX, &height, error))
        return false;
    if (!call_count(call, "highlight", 1, INT64_MAX, &highlight, error))
        return false;
    if (!call_word(call, "layout", layouts, &layout, error))
        return false;
    if (height > 0 && width == 0)
        return error_set(error, ERROR_INVALID, "height: needs a width as well");
    *options = (struct picture_options){(unsigned)width, (unsigned)height, (int64_t)highlight,
                                        (enum picture_layout)layout};
    for (size_t run = 0; run < comparison->run_count; run++)
        if (comparison->runs[run].id == options->highlight)
            return true;
    if (highlight != 0)
        return error_set(error, ERROR_INVALID, "highlight: must be one of the compared runs");
    return true;
}

static bool read_place(const struct call *call, const char *name, double *value,
                       struct error *error)
{
    const char *text = call_text(call, name);
    if (text == NULL)
        return true;
    char *end = NULL;
    *value = strtod(text, &end);
    if (*end != '\0' || !isfinite(*value))
        return error_set(error, ERROR_INVALID, "%s: must be a number, in the unit of the x axis",
                         name);
    return true;
}

static bool read_range(const struct call *call, struct chart_range *range, struct error *error)
{
    *range = (struct chart_range){.from = -INFINITY, .to = INFINITY};
    if (!read_place(call, "from", &range->from, error))
        return false;
    if (!read_place(call, "to", &range->to, error))
        return false;
    if (range->to <= range->from)
        return error_set(error, ERROR_INVALID, "to: must be more than from");
    range->given = isfinite(range->from) || isfinite(range->to);
    return true;
}

bool report_request_lay_out(const struct call *call, struct report_request *request,
                            struct error *error)
{
    const json_t *choice = request->choice;
    int units =
        text_equal(json_get_text(choice, "units"), "decimal") ? UNITS_DECIMAL : UNITS_BINARY;
    uint64_t points = 0;
    enum { FULL_FORM, SHORT_FORM };
    static const char *const forms[] = {"full", "short", NULL};
    int form = text_equal(json_get_text(choice, "form"), "short") ? SHORT_FORM : FULL_FORM;
    bool rows = true;
    if (request->comparison == NULL)
        return false;
    if (!call_word(call, "units", unit_system_names, &units, error))
        return false;
    if (!call_count(call, "points", CHART_LEAST_POINTS, CHART_MOST_POINTS, &points, error))
        return false;
    if (!call_word(call, "form", forms, &form, error))
        return false;
    if (!call_flag(call, "rows", &rows, error))
        return false;
    const char *name = json_get_text(choice, "name");
    const char *title = call_text_or(call, "title", json_get_text_or_empty(choice, "title"));
    struct report_options options = {
        .name = name,
        .title = title[0] != '\0' ? title : name,
        .sections = json_object_get(choice, "sections"),
        .units = (enum unit_system)units,
        .points = points,
        .weights = call_text_or(call, "weights", json_get_text_or_empty(choice, "weights")),
        .without_rows = !rows,
        .abridged = form == SHORT_FORM,
    };
    if (!read_picture_options(call, request->comparison, &options.pictures, error))
        return false;
    if (!read_range(call, &options.range, error))
        return false;
    request->report = report_new(request->comparison, &options, error);
    return request->report != NULL;
}

bool report_request_open(const struct call *call, struct lab_context *lab,
                         struct report_request *request, struct error *error)
{
    request->choice = report_request_read_choice(call, lab, error);
    if (request->choice != NULL)
        request->comparison = lab_compare(lab, request->choice, error);
    return report_request_lay_out(call, request, error);
}

bool report_request_add_charts(struct lab_context *lab, struct report *report, const char *only,
                               struct error *error)
{
    AUTO_SAMPLE_LOADER struct sample_loader loader = {lab};
    struct sample_source source = sample_loader_source(&loader);
    return report_add_charts(report, &source, only, error);
}
