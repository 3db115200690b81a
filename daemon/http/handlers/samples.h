/* The routes that give samples. */
#pragma once

#include "daemon/http/call.h"

#define SAMPLE_RANGE_QUERY "step from_ms to_ms"

bool handle_list_samples(struct call *call, struct lab_context *lab, struct error *error);
bool handle_get_samples_csv(struct call *call, struct lab_context *lab, struct error *error);
bool handle_get_run_samples(struct call *call, struct lab_context *lab, struct error *error);
bool handle_get_run_samples_csv(struct call *call, struct lab_context *lab, struct error *error);
