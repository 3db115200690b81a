/* The trace library's routes. */
#pragma once

#include "daemon/http/call.h"

bool handle_list_traces(struct call *call, struct lab_context *lab, struct error *error);
bool handle_get_trace(struct call *call, struct lab_context *lab, struct error *error);
/* The two stages of an upload: the slow one, and the one that stores its outcome. */
bool handle_convert_trace(struct call *call, struct lab_context *lab, struct error *error);
bool handle_put_trace(struct call *call, struct lab_context *lab, struct error *error);
bool handle_edit_trace(struct call *call, struct lab_context *lab, struct error *error);
bool handle_delete_trace(struct call *call, struct lab_context *lab, struct error *error);
bool handle_fetch_trace(struct call *call, struct lab_context *lab, struct error *error);
