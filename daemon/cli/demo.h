/* `ssdlab demo`: a whole lab in a temporary folder, until SIGINT or SIGTERM. */
#pragma once

#include "proto/options.h"

extern const struct command_spec demo_spec;

/* words are those after "demo". Returns the exit status. */
int demo_command(int count, char *const words[]);
