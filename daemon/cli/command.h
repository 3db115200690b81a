/* A command that is a client of the daemon: how it is declared, started, and prints its answer. */
#pragma once

#include <stdint.h>

#include "daemon/cli/client.h"
#include "daemon/cli/table.h"
#include "proto/options.h"

enum {
    EXIT_MISTAKE = 2,  /* in the command line */
    EXIT_REJECTED = 3, /* all runs are done, and an acceptance is `fail` */
    EXIT_UNDECIDED = 4,
};

#define ANY_NUMBER SIZE_MAX

/* The first member of every command's flags. */
struct common_flags {
    const char *daemon, *token_file, *ca_file;
    bool json;
};

/* Lives while the command runs. */
struct invocation {
    struct client *client;
    const void *flags;
    const char **arguments;
    size_t count;
    bool json;
    int *failure_status; /* EXIT_FAILURE, unless the command sets another */
};

struct command {
    struct command_spec spec; /* its shared_options are filled in */
    bool (*run)(const struct invocation *call, struct error *error);
    size_t least_arguments, most_arguments;
    size_t flags_bytes; /* 0 if it has only the common ones */
};

/* words are those after the command's name. Gives the exit status. */
int command_run(const struct command *command, int count, char *const words[]);
/* Prints the error, and gives the status. */
int command_fail(const struct error *error, int status);

/* As JSON, as a table, or as the text for none. */
void command_print_list(const struct invocation *call, const struct column *columns, json_t *items,
                        const char *none);
/* Fetches and prints a list of at most this many items; 0 for all. */
bool command_list(const struct invocation *call, const char *path, size_t most,
                  const struct column *columns, const char *none, struct error *error);
/* With --json the answer, else the line. */
void command_confirm(const struct invocation *call, const json_t *answer, const char *format, ...)
    PRINTF_LIKE(3);
/* Uploads the arguments NAME FILE into a collection, with one query parameter unless its value is
 * NULL. */
json_t *command_save(const struct invocation *call, const char *collection, const char *parameter,
                     const char *value, struct error *error);
/* Deletes the item of a collection that the first argument names. */
bool command_remove(const struct invocation *call, const char *collection, const char *done,
                    struct error *error);
/* The arguments as a new list of run numbers. Each may be several, joined by commas. */
json_t *command_read_runs(const struct invocation *call, struct error *error);
/* Saves a document to the file, or prints it if that is NULL. */
bool command_export(const struct invocation *call, const char *path, const char *output,
                    struct error *error);
