#include "daemon/http/handlers/lab.h"

#include "daemon/http/selection.h"
#include "daemon/lab/admin/audit.h"
#include "daemon/lab/agents/agents.h"
#include "daemon/lab/agents/identity.h"
#include "daemon/lab/library/drives.h"
#include "daemon/lab/library/suites.h"
#include "daemon/lab/results/reanalysis.h"
#include "daemon/lab/results/results.h"
#include "daemon/lab/runs/runs.h"
#include "daemon/method/limits/acceptance.h"
#include "proto/text.h"

static const char *const drive_states[] = {"ready", "busy", "refused", "offline", NULL};
static const char *const run_states[] = {"queued", "running",   "held",   "done",
                                         "failed", "cancelled", "active", NULL};

bool handle_list_benches(struct call *call, struct lab_context *lab, struct error *error)
{
    struct page page;
    if (!call_page(call, &page, error))
        return false;
    return reply_list(call, lab_list_benches(lab, &page, error), &page);
}

bool handle_list_tags(struct call *call, struct lab_context *lab, struct error *error)
{
    return reply_list(call, lab_list_tags(lab, error), NULL);
}

bool handle_list_drives(struct call *call, struct lab_context *lab, struct error *error)
{
    struct page page;
    int state = 0;
    struct drive_filter filter = {.state = call_text(call, "state"),
                                  .search = call_text(call, "search")};
    if (!call_selection(call, &filter.selection, error))
        return false;
    if (!call_page(call, &page, error))
        return false;
    if (!call_word(call, "state", drive_states, &state, error))
        return false;
    return reply_list(call, lab_list_drives(lab, &filter, &page, error), &page);
}

bool handle_get_drive(struct call *call, struct lab_context *lab, struct error *error)
{
    return reply_json(call, lab_get_drive(lab, call->id, error));
}

bool handle_get_drive_live(struct call *call, struct lab_context *lab, struct error *error)
{
    return reply_json(call, lab_get_drive_live(lab, call->id, error));
}

bool handle_edit_drive(struct call *call, struct lab_context *lab, struct error *error)
{
    return reply_json(call, lab_edit_drive(lab, call->id, call->json, error));
}

bool handle_move_drive(struct call *call, struct lab_context *lab, struct error *error)
{
    return lab_move_drive(lab, call->id, call->json, error);
}

bool handle_admit_drive(struct call *call, struct lab_context *lab, struct error *error)
{
    return reply_json(call, lab_admit_drive(lab, call->id, call->json, error));
}

bool handle_list_suites(struct call *call, struct lab_context *lab, struct error *error)
{
    return reply_list(call, lab_list_suites(lab, call_text(call, "trace"), error), NULL);
}

bool handle_get_suite(struct call *call, struct lab_context *lab, struct error *error)
{
    uint64_t version = 0;
    if (!call_count(call, "version", 1, INT64_MAX, &version, error))
        return false;
    if (version == 0)
        return reply_json(call, lab_get_suite(lab, call->name, error));
    return reply_json(call, lab_get_suite_version(lab, call->name, (int64_t)version, error));
}

bool handle_list_suite_versions(struct call *call, struct lab_context *lab, struct error *error)
{
    return reply_list(call, lab_list_suite_versions(lab, call->name, error), NULL);
}

bool handle_put_suite(struct call *call, struct lab_context *lab, struct error *error)
{
    if (!call_flag(call, "dry_run", &call->changed_nothing, error))
        return false;
    json_auto_t *method = json_object();
    const char *key;
    json_t *value;
    json_object_foreach (call->query, key, value)
        if (!text_equal(key, "dry_run") && json_string_length(value) > 0)
            json_object_set(method, key, value);
    struct suite_upload upload = {call->body, call->body_size, method, call->changed_nothing};
    json_t *suite = lab_put_suite(lab, call->name, &upload, error);
    call->audit_detail = json_pack("{s:O?}", "version", json_object_get(suite, "version"));
    return reply_json(call, suite);
}

bool handle_delete_suite(struct call *call, struct lab_context *lab, struct error *error)
{
    return lab_delete_suite(lab, call->name, error);
}

bool handle_list_runs(struct call *call, struct lab_context *lab, struct error *error)
{
    struct page page;
    int state = 0;
    uint64_t drive = 0;
    if (!call_page(call, &page, error))
        return false;
    if (!call_word(call, "state", run_states, &state, error))
        return false;
    if (!call_count(call, "drive", 1, INT64_MAX, &drive, error))
        return false;
    struct run_filter filter = {.drive = (int64_t)drive,
                                .acceptance = call_text(call, "acceptance"),
                                .state = call_text(call, "state"),
                                .search = call_text(call, "search")};
    if (!call_flag(call, "attention", &filter.needs_attention, error))
        return false;
    int acceptance = 0;
    if (!call_word(call, "acceptance", acceptance_names, &acceptance, error))
        return false;
    if (!call_selection(call, &filter.selection, error))
        return false;
    return reply_list(call, lab_list_runs(lab, &filter, &page, error), &page);
}

bool handle_delete_run(struct call *call, struct lab_context *lab, struct error *error)
{
    json_auto_t *run = lab_get_run_summary(lab, call->id, error);
    if (run == NULL)
        return false;
    /* Afterwards its number says nothing. */
    call->audit_detail =
        json_pack("{s:O?, s:O?, s:O?}", "drive", json_object_get(run, "drive"), "label",
                  json_object_get(run, "label"), "suite", json_object_get(run, "suite"));
    return lab_delete_run(lab, call->id, error);
}

bool handle_get_run(struct call *call, struct lab_context *lab, struct error *error)
{
    return reply_json(call, lab_get_run(lab, call->id, error));
}

bool handle_cancel_run(struct call *call, struct lab_context *lab, struct error *error)
{
    return reply_json(call, lab_cancel_run(lab, call->id, error));
}

bool handle_hold_run(struct call *call, struct lab_context *lab, struct error *error)
{
    return reply_json(call, lab_hold_run(lab, call->id, error));
}

bool handle_resume_run(struct call *call, struct lab_context *lab, struct error *error)
{
    return reply_json(call, lab_resume_run(lab, call->id, error));
}

bool handle_analyse_run(struct call *call, struct lab_context *lab, struct error *error)
{
    if (call->state == NULL) {
        call->state = memory_new(1, sizeof(struct reanalysis));
        call->release_state = reanalysis_free;
    }
    json_auto_t *run = lab_get_run_summary(lab, call->id, error);
    if (run == NULL)
        return false;
    if (!lab_analyse_run(lab, call->id, call->state, error))
        return false;
    return reply_json(call, lab_get_run_summary(lab, call->id, error));
}

bool handle_edit_run(struct call *call, struct lab_context *lab, struct error *error)
{
    return reply_json(call, lab_edit_run(lab, call->id, call->json, error));
}

bool handle_get_timeline(struct call *call, struct lab_context *lab, struct error *error)
{
    return reply_list(call, lab_get_timeline(lab, call->id, error), NULL);
}

bool handle_get_result(struct call *call, struct lab_context *lab, struct error *error)
{
    return reply_json(call, lab_get_result(lab, call->id, error));
}

bool handle_edit_result(struct call *call, struct lab_context *lab, struct error *error)
{
    return reply_json(call, lab_edit_result(lab, call->id, call->json, error));
}

static const char *only_bench(const struct call *call)
{
    return call->caller.bench[0] != '\0' ? call->caller.bench : NULL;
}

bool handle_take_hello(struct call *call, struct lab_context *lab, struct error *error)
{
    return reply_json(call, lab_take_hello(lab, only_bench(call), call->json, error));
}

bool handle_take_poll(struct call *call, struct lab_context *lab, struct error *error)
{
    return reply_json(call, lab_take_poll(lab, only_bench(call), call->json, error));
}

bool handle_take_report(struct call *call, struct lab_context *lab, struct error *error)
{
    if (call->state == NULL) {
        call->state = memory_new(1, sizeof(struct reviews));
        call->release_state = reviews_free;
    }
    return reply_json(call, lab_take_report(lab, only_bench(call), call->json, call->state, error));
}
