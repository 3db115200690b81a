/* The query parameters that choose drives or runs. */
#pragma once

#include "daemon/http/call.h"
#include "db/selection.h"

#define SELECTION_QUERY "bench model firmware tag target suite since until"

/* The selection borrows from the call. */
bool call_selection(const struct call *call, struct selection *selection, struct error *error);
bool call_has_selection(const struct call *call);
