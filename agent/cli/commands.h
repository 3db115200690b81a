/* The commands of ssdlab-agent: their flags, and what each does. */
#pragma once

#include "agent/link/agent.h"

/* What the flags of any command fill in. */
struct flags {
    struct agent_settings agent;
    struct text_list arguments;
    const char *token_file;
    const char *temperature_limit;
    uint64_t run;
    bool json;
};

struct command {
    const char *word; /* NULL ends the table */
    struct command_spec spec;
    bool (*run)(const struct flags *flags, struct error *error);
};

extern const struct command agent_commands[];
