/* Handlers for comparisons, their tables and charts, a result's charts, and saved comparisons. */
#pragma once

#include "daemon/http/call.h"

/* The parameters that every /compare route takes. */
#define COMPARE_QUERY "runs name sections reference units rows points format"

bool handle_compare(struct call *call, struct lab_context *lab, struct error *error);
bool handle_get_compared_table(struct call *call, struct lab_context *lab, struct error *error);
/* Each of these two gives the chart that the path names, or else the list. */
bool handle_get_compared_charts(struct call *call, struct lab_context *lab, struct error *error);
bool handle_get_result_charts(struct call *call, struct lab_context *lab, struct error *error);
bool handle_get_samples_csv(struct call *call, struct lab_context *lab, struct error *error);

bool handle_list_comparisons(struct call *call, struct lab_context *lab, struct error *error);
bool handle_get_comparison(struct call *call, struct lab_context *lab, struct error *error);
bool handle_put_comparison(struct call *call, struct lab_context *lab, struct error *error);
bool handle_delete_comparison(struct call *call, struct lab_context *lab, struct error *error);
