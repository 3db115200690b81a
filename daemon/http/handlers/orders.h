/* The two stages of POST /runs. */
#pragma once

#include "daemon/http/call.h"

enum lane choose_order_lane(const struct call *call);
bool handle_plan_order(struct call *call, struct lab_context *lab, struct error *error);
bool handle_queue_order(struct call *call, struct lab_context *lab, struct error *error);
