/* A command's flags, declared once: the table drives parsing, the config file and --help.
 * Every command also takes `--config FILE`, a YAML file whose keys are the flags' names; the
 * command line wins over it. */
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#include "proto/document.h"
#include "proto/error.h"

/* Beside each, the type of the member that it fills. */
enum option_type {
    OPTION_FLAG,     /* bool; `--name` or `--name=false` */
    OPTION_TEXT,     /* const char * */
    OPTION_TEXTS,    /* struct text_list; the flag may be repeated */
    OPTION_COUNT,    /* uint64_t, from least to most */
    OPTION_SIZE,     /* uint64_t, bytes */
    OPTION_DURATION, /* uint64_t, nanoseconds */
};

struct text_list {
    const char **items;
    size_t count;
};

struct option_spec {
    const char *name; /* without dashes; NULL ends the table */
    enum option_type type;
    size_t offset;          /* of its member in the command's settings */
    const char *value_name; /* "DIR" */
    const char *help;
    const char *fallback; /* the default, as it would be typed */
    bool required;
    uint64_t least, most;
};

struct command_spec {
    const char *name;      /* "ssdlab serve" */
    const char *arguments; /* "RUN..."; NULL if it takes none */
    const char *summary;
    const char *examples; /* whole lines */
    const struct option_spec *options;
    const struct option_spec *shared_options; /* a second table for the same settings, or NULL */
};

/* Starts as {0}. It owns what the settings point to, so it must outlive them. */
struct command_line {
    bool wants_help; /* then nothing else was checked */
    struct text_list arguments;
    struct node *config;
    const char ***lists;
    size_t list_count;
};

#define AUTO_COMMAND_LINE CLEANUP(command_line_free)

/* words are those after the command's name. */
bool options_parse(const struct command_spec *command, int count, char *const words[],
                   void *settings, struct command_line *line, struct error *error);
void options_print_help(const struct command_spec *command, FILE *out);
void command_line_free(struct command_line *line);
