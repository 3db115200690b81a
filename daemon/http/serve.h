/* `ssdlab serve`: the daemon. It owns the lab and the server until SIGTERM or SIGINT. */
#pragma once

#include "proto/options.h"

extern const struct command_spec http_serve_spec;

/* words are those after "serve". Returns the exit status: 2 for a mistake in them. */
int http_serve_command(int count, char *const words[]);
