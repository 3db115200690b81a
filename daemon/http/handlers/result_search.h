/* The handler that lists results across runs. */
#pragma once

#include "daemon/http/selection.h"

#define RESULT_SEARCH_QUERY "after limit test kind state format " SELECTION_QUERY

bool handle_search_results(struct call *call, struct lab_context *lab, struct error *error);
