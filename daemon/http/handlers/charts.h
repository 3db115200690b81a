/* Handlers for the charts of comparisons and of single results, as data or as pictures. */
#pragma once

#include "daemon/http/call.h"

/* Each gives the chart that the path names, or else the list. */
bool handle_get_compared_charts(struct call *call, struct lab_context *lab, struct error *error);
bool handle_get_result_charts(struct call *call, struct lab_context *lab, struct error *error);
