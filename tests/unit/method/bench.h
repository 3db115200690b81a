/* Plans suites for a made-up drive, and makes up the records of their steps. */
#pragma once

#include "daemon/method/kind.h"
#include "proto/clock.h"
#include "proto/units.h"
#include "tests/unit/unit.h"

/* A 100 GiB drive that can do everything, in a lab with the default policy. */
struct plan_inputs usual_inputs(void);
json_t *plan_text(const char *suite, const struct plan_inputs *inputs);
/* Borrows what a path such as "trials.1.jobs.0" leads to; NULL if there is nothing. */
json_t *at(const json_t *value, const char *path);
double number_at(const json_t *value, const char *path);
/* "" if it is not text. */
const char *text_at(const json_t *value, const char *path);

/* Seeded, so that a failure can be repeated. */
double dice_between(uint64_t *dice, double least, double most);

/* So many MiB at so many MiB/s. A speed of 0 is a stall, of so many seconds. */
struct piece {
    double amount, speed;
};

enum { BENCH_MAX_STEPS = 400 };

/* Starts as {kind}; the rest have defaults. Owns its steps, cycles and settings. */
struct bench {
    const char *kind;
    json_t *settings;
    double capacity_mib;
    size_t result_count;
    double interval_s;
    uint64_t block_bytes;
    double noise; /* each sample's standard deviation, as a share */
    uint64_t dice;
    struct step_record *steps;
    size_t step_count;
    struct cycle_list cycles;
};

#define AUTO_BENCH CLEANUP(bench_free)
#define PIECES(...) ((const struct piece[]){__VA_ARGS__, {0}})

struct step_record *bench_step(struct bench *bench, const char *name, enum step_kind kind);
/* A measured load that goes through the pieces, up to one of no amount. */
struct step_record *bench_load(struct bench *bench, const char *name, int read_percent,
                               const struct piece *pieces);
/* The temperature rises evenly until `peak_s`, and then nears end_c. */
struct warming {
    double start_c, peak_s, peak_c, end_c;
};

/* Gives every sample a temperature. */
void bench_warm(struct step_record *load, struct warming warming);
struct trial_record bench_record(const struct bench *bench);
/* One result's outcome as it is stored, but with its sentence in words. */
json_t *bench_analyse(const struct bench *bench, size_t result);
void bench_free(struct bench *bench);
