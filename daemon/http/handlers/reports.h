/* Handlers for comparisons, their tables, and saved comparisons. */
#pragma once

#include "daemon/http/handlers/report_request.h"

enum lane choose_report_lane(const struct call *call);
bool handle_compare(struct call *call, struct lab_context *lab, struct error *error);
bool handle_list_compared_tables(struct call *call, struct lab_context *lab, struct error *error);
bool handle_get_compared_table(struct call *call, struct lab_context *lab, struct error *error);

bool handle_list_leagues(struct call *call, struct lab_context *lab, struct error *error);
