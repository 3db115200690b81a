/* Handlers for benches, drives, suites, runs, results and agents. */
#pragma once

#include "daemon/http/call.h"

bool handle_list_benches(struct call *call, struct lab_context *lab, struct error *error);
bool handle_list_tags(struct call *call, struct lab_context *lab, struct error *error);
bool handle_list_drives(struct call *call, struct lab_context *lab, struct error *error);
bool handle_get_drive(struct call *call, struct lab_context *lab, struct error *error);
bool handle_get_drive_live(struct call *call, struct lab_context *lab, struct error *error);
bool handle_edit_drive(struct call *call, struct lab_context *lab, struct error *error);
bool handle_move_drive(struct call *call, struct lab_context *lab, struct error *error);
bool handle_admit_drive(struct call *call, struct lab_context *lab, struct error *error);
bool handle_list_suites(struct call *call, struct lab_context *lab, struct error *error);
bool handle_get_suite(struct call *call, struct lab_context *lab, struct error *error);
bool handle_list_suite_versions(struct call *call, struct lab_context *lab, struct error *error);
bool handle_put_suite(struct call *call, struct lab_context *lab, struct error *error);
bool handle_delete_suite(struct call *call, struct lab_context *lab, struct error *error);
bool handle_list_runs(struct call *call, struct lab_context *lab, struct error *error);
bool handle_delete_run(struct call *call, struct lab_context *lab, struct error *error);
bool handle_get_run(struct call *call, struct lab_context *lab, struct error *error);
bool handle_cancel_run(struct call *call, struct lab_context *lab, struct error *error);
bool handle_hold_run(struct call *call, struct lab_context *lab, struct error *error);
bool handle_resume_run(struct call *call, struct lab_context *lab, struct error *error);
bool handle_analyse_run(struct call *call, struct lab_context *lab, struct error *error);
bool handle_edit_run(struct call *call, struct lab_context *lab, struct error *error);
bool handle_get_timeline(struct call *call, struct lab_context *lab, struct error *error);
bool handle_get_result(struct call *call, struct lab_context *lab, struct error *error);
bool handle_edit_result(struct call *call, struct lab_context *lab, struct error *error);
bool handle_take_hello(struct call *call, struct lab_context *lab, struct error *error);
bool handle_take_poll(struct call *call, struct lab_context *lab, struct error *error);
bool handle_take_report(struct call *call, struct lab_context *lab, struct error *error);
