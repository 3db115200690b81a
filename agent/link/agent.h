/* A running agent: the bench, its jobs and the link to the daemon on one event loop. */
#pragma once

#include "agent/engine/control.h"
#include "proto/http_client.h"
#include "proto/options.h"

struct agent_settings {
    struct http_target daemon;
    const char *state, *bench;
    struct text_list drives, erase, bays, simulate;
    uint64_t slots, simulation_speed, spool_limit_bytes;
    struct control_limits limits;
};

/* Until SIGTERM or SIGINT. False if it cannot start. If a drive hangs then, it ends the process. */
bool agent_run(const struct agent_settings *settings, struct error *error);
