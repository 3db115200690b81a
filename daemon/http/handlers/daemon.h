/* Handlers for what concerns the daemon as a whole: its dashboard, events, backup, metrics and
 * descriptions. */
#pragma once

#include "daemon/http/call.h"

bool handle_get_dashboard(struct call *call, struct lab_context *lab, struct error *error);
bool handle_open_events(struct call *call, struct error *error);
bool handle_get_store(struct call *call, struct lab_context *lab, struct error *error);
bool handle_get_backup(struct call *call, struct lab_context *lab, struct error *error);
bool handle_note_backup(struct call *call, struct lab_context *lab, struct error *error);
bool handle_count_lab(struct call *call, struct lab_context *lab, struct error *error);
bool handle_get_metrics(struct call *call, struct error *error);
bool handle_get_openapi(struct call *call, struct lab_context *lab, struct error *error);
bool handle_list_kinds(struct call *call, struct lab_context *lab, struct error *error);
