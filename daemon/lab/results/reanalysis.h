/* A run's trials analysed again, by a reader and a few at a time. */
#pragma once

#include "daemon/lab/core/lab.h"

/* Starts as {0}, and lives through all turns of the task. */
struct reanalysis {
    int64_t run;
    json_t *trials;
    size_t next;
    json_t *outcomes; /* yet to be stored */
};

/* A write that goes on until all are stored. */
bool lab_analyse_run(struct lab_context *context, int64_t run, struct reanalysis *reanalysis,
                     struct error *error);
/* It is in memory of its own. */
void reanalysis_free(void *reanalysis);
