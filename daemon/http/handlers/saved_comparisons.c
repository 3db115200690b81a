#include "daemon/http/handlers/saved_comparisons.h"

#include "daemon/http/handlers/report_request.h"
#include "daemon/lab/results/comparisons.h"
#include "daemon/lab/results/saved_comparisons.h"

/* Takes the comparison. */
static bool reply_saved(struct call *call, struct lab_context *lab, json_t *comparison,
                        struct error *error)
{
    if (!reply_json(call, comparison))
        return false;
    return report_request_follow_selection(lab, comparison, error);
}

bool handle_list_comparisons(struct call *call, struct lab_context *lab, struct error *error)
{
    json_auto_t *saved = lab_list_comparisons(lab, error);
    for (size_t i = 0; i < json_array_size(saved); i++)
        if (!report_request_follow_selection(lab, json_array_get(saved, i), error))
            return false;
    return reply_list(call, TAKE(saved), NULL);
}

bool handle_get_comparison(struct call *call, struct lab_context *lab, struct error *error)
{
    return reply_saved(call, lab, lab_get_comparison(lab, call->name, error), error);
}

static bool check_selection(const json_t *selection, struct error *error)
{
    static const struct member_spec members[] = {
        {"bench", MEMBER_TEXT},    {"model", MEMBER_TEXT},
        {"firmware", MEMBER_TEXT}, {"tag", MEMBER_TEXT},
        {"target", MEMBER_TEXT},   {"suite", MEMBER_TEXT},
        {"since", MEMBER_TEXT},    {"until", MEMBER_TEXT},
        {"all", MEMBER_TEXT},      {NULL},
    };
    if (!json_is_object(selection) || json_check_members(selection, members, error))
        return true;
    return error_prefix(error, "selection");
}

static void release_settings(void *settings)
{
    json_decref(settings);
}

bool handle_check_comparison(struct call *call, struct lab_context *lab, struct error *error)
{
    call->state = lab_settle_comparison(call->name, call->json, error);
    call->release_state = release_settings;
    if (call->state == NULL)
        return false;
    if (!check_selection(json_object_get(call->json, "selection"), error))
        return false;
    /* Only a report of today's figures knows which sections and parts of the score there are. */
    AUTO_REPORT_REQUEST struct report_request request = {.choice = json_copy(call->state)};
    json_object_del(request.choice, "mode");
    request.comparison = lab_compare(lab, request.choice, error);
    if (!report_request_lay_out(call, &request, error))
        return false;
    return report_request_follow_selection(lab, request.choice, error);
}

bool handle_put_comparison(struct call *call, struct lab_context *lab, struct error *error)
{
    return reply_saved(call, lab, lab_save_comparison(lab, call->name, call->state, error), error);
}

bool handle_delete_comparison(struct call *call, struct lab_context *lab, struct error *error)
{
    return lab_delete_comparison(lab, call->name, error);
}
