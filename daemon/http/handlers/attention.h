/* Acknowledging failures, and removing benches. */
#pragma once

#include "daemon/http/call.h"

bool handle_acknowledge_run(struct call *call, struct lab_context *lab, struct error *error);
bool handle_remove_bench(struct call *call, struct lab_context *lab, struct error *error);
