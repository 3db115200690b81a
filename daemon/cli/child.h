/* A program that the demo starts. Its output goes to a log file, and it cannot outlive the demo. */
#pragma once

#include <sys/types.h>

#include "proto/error.h"

/* Starts as {0}. The caller owns it, and ends it with child_stop. */
struct child {
    pid_t pid; /* 0 unless it is running */
    int status;
    const char *name;
    char *log_path;
};

/* words[0] is the program's file; NULL ends them. The log is FOLDER/NAME.log. */
bool child_start(struct child *child, const char *name, const char *folder,
                 const char *const words[], struct error *error);
/* False once it has ended; the error then has the end of its log. */
bool child_check(struct child *child, struct error *error);
/* False if it was running and did not end cleanly. */
bool child_stop(struct child *child, struct error *error);
