/* The traces that this agent has fetched, kept by their hash in its state folder. Any thread may
 * use it. */
#pragma once

#include "agent/engine/control.h"
#include "proto/http_client.h"

/* The caller frees it. */
NEVER_NULL char *trace_cache_path(const char *state, const char *hash);
/* Sees to it that the trace is there and whole. It blocks, and outwaits a daemon that is away. Once
 * the control is stopping it returns soon, which is no failure. */
bool trace_cache_fetch(const char *state, const struct http_target *daemon, const char *hash,
                       struct control *control, struct error *error);
