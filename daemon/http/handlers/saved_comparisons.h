/* The routes of comparisons that are kept by name. */
#pragma once

#include "daemon/http/call.h"

bool handle_list_comparisons(struct call *call, struct lab_context *lab, struct error *error);
bool handle_get_comparison(struct call *call, struct lab_context *lab, struct error *error);
/* The two stages of saving one: laying its report out to check it, and storing it. */
bool handle_check_comparison(struct call *call, struct lab_context *lab, struct error *error);
bool handle_put_comparison(struct call *call, struct lab_context *lab, struct error *error);
bool handle_delete_comparison(struct call *call, struct lab_context *lab, struct error *error);
