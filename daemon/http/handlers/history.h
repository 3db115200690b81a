/* The handlers of a result's cycles and of a drive's health over time. */
#pragma once

#include "daemon/http/call.h"

bool handle_list_cycles(struct call *call, struct lab_context *lab, struct error *error);
bool handle_get_drive_health(struct call *call, struct lab_context *lab, struct error *error);
