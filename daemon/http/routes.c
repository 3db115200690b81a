#include "daemon/http/routes.h"

#include "daemon/http/handlers/access.h"
#include "daemon/http/handlers/attention.h"
#include "daemon/http/handlers/charts.h"
#include "daemon/http/handlers/daemon.h"
#include "daemon/http/handlers/history.h"
#include "daemon/http/handlers/imports.h"
#include "daemon/http/handlers/lab.h"
#include "daemon/http/handlers/orders.h"
#include "daemon/http/handlers/reports.h"
#include "daemon/http/handlers/result_search.h"
#include "daemon/http/handlers/samples.h"
#include "daemon/http/handlers/saved_comparisons.h"
#include "daemon/http/handlers/traces.h"
#include "daemon/http/selection.h"
#include "daemon/import/import.h"
#include "proto/units.h"

/* clang-format off */
const struct route routes[] = {
    {"POST", "/agent/report", ROLE_AGENT, .write = handle_take_report, .body = BODY_JSON,
     .body_limit_bytes = 4 * MIB},
    {"POST", "/agent/poll", ROLE_AGENT, .write = handle_take_poll, .body = BODY_JSON,
     .uses_reserve = true},
    {"POST", "/agent/hello", ROLE_AGENT, .write = handle_take_hello, .body = BODY_JSON,
     .body_limit_bytes = 4 * MIB, .uses_reserve = true},

    {"GET", "/benches", ROLE_VIEWER, .read = handle_list_benches, .query = "after limit"},
    {"DELETE", "/benches/{id}", ROLE_OPERATOR, .write = handle_remove_bench,
     .audit = "bench.remove"},
    {"GET", "/tags", ROLE_VIEWER, .read = handle_list_tags},
    {"GET", "/drives", ROLE_VIEWER, .read = handle_list_drives,
     .query = "after limit state search " SELECTION_QUERY},
    {"GET", "/drives/{id}", ROLE_VIEWER, .read = handle_get_drive, .editable = "label spec model capacity_bytes"},
    {"GET", "/drives/{id}/live", ROLE_VIEWER, .read = handle_get_drive_live},
    {"GET", "/drives/{id}/health", ROLE_VIEWER, .read = handle_get_drive_health},
    {"PATCH", "/drives/{id}", ROLE_OPERATOR, .write = handle_edit_drive, .body = BODY_JSON,
     .audit = "drive.edit"},
    {"POST", "/drives/{id}/admit", ROLE_OPERATOR, .write = handle_admit_drive, .body = BODY_JSON,
     .audit = "drive.admit"},
    {"POST", "/drives/{id}/merge", ROLE_OPERATOR, .write = handle_merge_drive, .body = BODY_JSON,
     .audit = "drive.merge"},
    {"DELETE", "/drives/{id}", ROLE_OPERATOR, .write = handle_delete_drive, .query = "with_runs",
     .audit = "drive.delete"},
    {"POST", "/drives/{id}/move", ROLE_OPERATOR, .write = handle_move_drive, .body = BODY_JSON,
     .audit = "drive.move"},

    {"GET", "/kinds", ROLE_VIEWER, .read = handle_list_kinds},
    {"GET", "/suites", ROLE_VIEWER, .read = handle_list_suites, .query = "trace"},
    {"GET", "/suites/{name}", ROLE_VIEWER, .read = handle_get_suite, .query = "version",
     .editable = "version text"},
    {"GET", "/suites/{name}/versions", ROLE_VIEWER, .read = handle_list_suite_versions},
    {"PUT", "/suites/{name}", ROLE_OPERATOR, .write = handle_put_suite,
     .query = "dry_run fills trim pause region duration sample_interval occupied repeats",
     .body = BODY_TEXT, .audit = "suite.save"},
    {"DELETE", "/suites/{name}", ROLE_OPERATOR, .write = handle_delete_suite,
     .audit = "suite.delete"},

    {"GET", "/traces", ROLE_VIEWER, .read = handle_list_traces},
    {"GET", "/traces/{name}", ROLE_VIEWER, .read = handle_get_trace,
     .editable = "hash description"},
    {"PUT", "/traces/{name}", ROLE_OPERATOR, .read = handle_convert_trace, .lane = LANE_BULK,
     .write = handle_put_trace, .query = "description", .body = BODY_UPLOAD,
     .body_limit_bytes = 8 * GIB, .audit = "trace.save"},
    {"PATCH", "/traces/{name}", ROLE_OPERATOR, .write = handle_edit_trace, .body = BODY_JSON,
     .audit = "trace.edit"},
    {"DELETE", "/traces/{name}", ROLE_OPERATOR, .write = handle_delete_trace,
     .audit = "trace.delete"},
    {"GET", "/agent/traces/{hash}", ROLE_AGENT, .read = handle_fetch_trace},

    {"GET", "/runs", ROLE_VIEWER, .read = handle_list_runs,
     .query = "after limit drive state acceptance attention search " SELECTION_QUERY},
    {"POST", "/runs", ROLE_OPERATOR, .read = handle_plan_order, .choose_lane = choose_order_lane,
     .write = handle_queue_order, .body = BODY_JSON,
     .audit = "run.queue"},
    {"GET", "/runs/{id}", ROLE_VIEWER, .read = handle_get_run,
     .editable = "note own_label own_tags priority"},
    {"GET", "/runs/{id}/timeline", ROLE_VIEWER, .read = handle_get_timeline},
    {"PATCH", "/runs/{id}", ROLE_OPERATOR, .write = handle_edit_run, .body = BODY_JSON,
     .audit = "run.edit"},
    {"POST", "/runs/{id}/cancel", ROLE_OPERATOR, .write = handle_cancel_run, .audit = "run.cancel",
     .uses_reserve = true},
    {"POST", "/runs/{id}/hold", ROLE_OPERATOR, .write = handle_hold_run, .audit = "run.hold",
     .uses_reserve = true},
    {"POST", "/runs/{id}/resume", ROLE_OPERATOR, .write = handle_resume_run, .audit = "run.resume"},
    {"POST", "/runs/{id}/acknowledge", ROLE_OPERATOR, .write = handle_acknowledge_run,
     .audit = "run.acknowledge"},
    {"POST", "/runs/{id}/analyse", ROLE_OPERATOR, .write = handle_analyse_run,
     .audit = "run.analyse"},
    {"DELETE", "/runs/{id}", ROLE_OPERATOR, .write = handle_delete_run, .audit = "run.delete"},

    {"GET", "/results", ROLE_VIEWER, .read = handle_search_results, .lane = LANE_HEAVY,
     .query = RESULT_SEARCH_QUERY},
    {"GET", "/results/{id}", ROLE_VIEWER, .read = handle_get_result,
     .editable = "note excluded corrections"},
    {"GET", "/results/{id}/samples", ROLE_VIEWER, .read = handle_list_samples,
     .query = "after limit points " SAMPLE_RANGE_QUERY},
    {"GET", "/results/{id}/cycles", ROLE_VIEWER, .read = handle_list_cycles,
     .query = "after limit"},
    {"PATCH", "/results/{id}", ROLE_OPERATOR, .write = handle_edit_result, .body = BODY_JSON,
     .audit = "result.edit"},

    {"GET", "/results/{id}/samples.csv", ROLE_VIEWER, .read = handle_get_samples_csv,
     .query = SAMPLE_RANGE_QUERY},
    {"GET", "/runs/{id}/samples", ROLE_VIEWER, .read = handle_get_run_samples,
     .query = SAMPLE_RANGE_QUERY},
    {"GET", "/runs/{id}/samples.csv", ROLE_VIEWER, .read = handle_get_run_samples_csv,
     .query = SAMPLE_RANGE_QUERY},
    {"GET", "/results/{id}/charts", ROLE_VIEWER, .read = handle_get_result_charts,
     .query = "units points"},
    {"GET", "/results/{id}/charts/{chart}", ROLE_VIEWER, .read = handle_get_result_charts,
     .lane = LANE_HEAVY, .query = "units points format " PICTURE_QUERY " " RANGE_QUERY},
    {"GET", "/compare", ROLE_VIEWER, .read = handle_compare, .choose_lane = choose_report_lane,
     .query = COMPARE_QUERY " format " PICTURE_QUERY},
    {"GET", "/compare/tables", ROLE_VIEWER, .read = handle_list_compared_tables, .lane = LANE_HEAVY,
     .query = COMPARE_QUERY},
    {"GET", "/compare/tables/{table}", ROLE_VIEWER, .read = handle_get_compared_table,
     .lane = LANE_HEAVY, .query = COMPARE_QUERY " format"},
    {"GET", "/compare/charts", ROLE_VIEWER, .read = handle_get_compared_charts, .lane = LANE_HEAVY,
     .query = COMPARE_QUERY " format"},
    {"GET", "/compare/charts/{chart}", ROLE_VIEWER, .read = handle_get_compared_charts,
     .lane = LANE_HEAVY, .query = COMPARE_QUERY " format " PICTURE_QUERY " " RANGE_QUERY},
    {"GET", "/leagues", ROLE_VIEWER, .read = handle_list_leagues},
    {"GET", "/comparisons", ROLE_VIEWER, .read = handle_list_comparisons},
    {"GET", "/comparisons/{name}", ROLE_VIEWER, .read = handle_get_comparison,
     .editable = "id saved_at"},
    {"PUT", "/comparisons/{name}", ROLE_OPERATOR, .read = handle_check_comparison,
     .lane = LANE_HEAVY, .write = handle_put_comparison, .body = BODY_JSON,
     .audit = "comparison.save"},
    {"DELETE", "/comparisons/{name}", ROLE_OPERATOR, .write = handle_delete_comparison,
     .audit = "comparison.delete"},

    {"GET", "/imports", ROLE_VIEWER, .read = handle_list_imports, .query = "after limit"},
    {"POST", "/imports", ROLE_OPERATOR, .read = handle_read_import, .lane = LANE_BULK,
     .write = handle_store_import,
     .query = IMPORT_QUERY, .body = BODY_UPLOAD, .body_limit_bytes = IMPORT_MAX_BYTES,
     .audit = "import.add"},
    {"POST", "/imports/preview", ROLE_OPERATOR, .read = handle_preview_import, .lane = LANE_HEAVY,
     .query = IMPORT_QUERY, .body = BODY_UPLOAD, .body_limit_bytes = IMPORT_MAX_BYTES},
    {"GET", "/imports/{id}/original", ROLE_VIEWER, .read = handle_get_original},

    {"POST", "/session", ROLE_NONE, .finish = handle_sign_in, .body = BODY_JSON,
     .body_limit_bytes = 4 * KIB},
    {"DELETE", "/session", ROLE_NONE, .finish = handle_sign_out},
    {"GET", "/me", ROLE_VIEWER, .finish = handle_get_me},
    {"GET", "/tokens", ROLE_OPERATOR, .read = handle_list_tokens},
    {"POST", "/tokens", ROLE_OPERATOR, .write = handle_create_token, .finish = handle_token_created,
     .body = BODY_JSON, .audit = "token.create"},
    {"DELETE", "/tokens/{name}", ROLE_OPERATOR, .write = handle_revoke_token,
     .finish = handle_token_revoked, .audit = "token.revoke"},
    {"GET", "/audit", ROLE_OPERATOR, .read = handle_list_audit,
     .query = "after limit actor action subject"},

    {"GET", "/events", ROLE_VIEWER, .finish = handle_open_events},
    {"GET", "/store", ROLE_VIEWER, .read = handle_get_store},
    {"GET", "/backup", ROLE_OPERATOR, .read = handle_get_backup, .lane = LANE_BULK,
     .write = handle_note_backup, .audit = "backup.download"},
    {"GET", "/metrics", ROLE_VIEWER, .read = handle_count_lab, .finish = handle_get_metrics},
    {"GET", "/openapi.json", ROLE_NONE, .read = handle_get_openapi},
    {NULL},
};
/* clang-format on */
