/* The real and the simulated drives of a bench as one. It owns both sets, and belongs to one
 * thread. */
#pragma once

#include "agent/drive/drive.h"
#include "agent/sim/sim.h"

struct bench {
    struct drive_set *real;
    struct sim_set *simulated;
    json_t *facts;
};

/* It needs closing, after every job has ended, whether or not this succeeds. */
bool bench_open(struct bench *bench, const struct drive_settings *real,
                const struct sim_settings *simulated, struct error *error);
void bench_close(struct bench *bench);

/* A new list: the `drives` of a hello. */
json_t *bench_describe_drives(const struct bench *bench);
/* The drive's path, or else the key, for the log. The caller frees it. */
char *bench_name_drive(const struct bench *bench, const char *key);
bool bench_simulates(const struct bench *bench, const char *key);
struct engine bench_find_engine(const struct bench *bench, const char *key);
