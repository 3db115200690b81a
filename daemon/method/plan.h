/* What a kind builds its trials with. A trial usually reads:
 *
 *     plan_trial, plan_result, plan_skip or plan_require_...,
 *     plan_prepare, plan_write, plan_evict, plan_pause, plan_measure
 *
 * A trial whose results are all skipped loses its jobs, so a kind may go on after a skip. The plan
 * owns all that is added to it. */
#pragma once

#include "daemon/method/method.h"

struct test;

struct plan {
    const struct drive_traits *drive; /* without the part that is occupied */
    const struct plan_inputs *inputs;
    const struct test *test;
    struct run_plan *run;
    /* The latest of each. */
    struct planned_trial *trial;
    struct planned_result *result;
    struct planned_job *job;
    json_t *settings; /* the trial's, as its analysis will get them: a kind may add to them */
};

void plan_trial(struct plan *plan, const json_t *settings);
/* Its definition is the settings and the point, which may be NULL and is taken over. The test's own
 * title, or else `title` or the kind's, comes before `detail`, which may be NULL too. */
void plan_result(struct plan *plan, const json_t *settings, const char *title, const char *detail,
                 json_t *point);
/* {pattern, read_percent, block_bytes, depth, threads} */
json_t *plan_load_point(const struct step *load);
/* Adds to the latest result's definition, and takes the value over. */
void plan_define(struct plan *plan, const char *key, json_t *value);

/* Flags the latest result. */
void plan_flag(struct plan *plan, const char *code, const char *format, ...) PRINTF_LIKE(3);

/* For titles and reasons: "4 KiB", "Random read", "4 KiB, depth 32". */
struct figure plan_size_text(uint64_t bytes);
struct figure plan_access_text(const struct step *load);
struct figure plan_queue_text(const struct step *load);

/* Skips the latest result. The first reason stays. */
void plan_skip(struct plan *plan, const char *format, ...) PRINTF_LIKE(2);
bool plan_is_skipped(const struct plan *plan);
/* Skips it unless the drive holds this much. `what` starts the reason: "The region". */
void plan_require_room(struct plan *plan, const char *what, uint64_t bytes);
/* Skips it unless the load's block and range suit the drive. */
void plan_require_load(struct plan *plan, const struct step *load);

/* A size or share in bytes, rounded down to whole pages and sectors; 0 if it is absent. */
uint64_t plan_bytes(const struct plan *plan, const json_t *settings, const char *key);
/* A load with whichever of pattern, read_percent, block, depth, threads, region, duration and
 * sample_interval the settings have. Otherwise it is random writes, one at a time, anywhere. */
struct step plan_load(const struct plan *plan, const json_t *settings);

/* Starts a job that prepares: with a discard of the whole drive, if the method trims, and then the
 * data that occupies it. */
void plan_prepare(struct plan *plan);
/* The same without that data, which the caller must then write. */
void plan_prepare_empty(struct plan *plan);
uint64_t plan_occupied_bytes(const struct plan *plan);
/* Starts a job that measures, after the method's pause. */
void plan_pause(struct plan *plan);
void plan_job(struct plan *plan, uint64_t pause_ns, bool measures);

void plan_step(struct plan *plan, const char *name, struct step step);
/* A step whose samples belong to one of the trial's results, counted from 0. */
void plan_measure(struct plan *plan, const char *name, size_t result, struct step step);
/* Adds to the job's estimates, for a step that does not itself tell how much it does. */
void plan_expect(struct plan *plan, uint64_t requests, uint64_t read_bytes, uint64_t write_bytes,
                 uint64_t least_ns);
/* Writes the range once, in order. */
struct step plan_sequential_write(const struct plan *plan, uint64_t offset_bytes,
                                  uint64_t length_bytes);
void plan_write(struct plan *plan, const char *name, uint64_t offset_bytes, uint64_t length_bytes);
/* Writes the `evict` setting's volume, if any, behind the drive's first kept_bytes. Skips the
 * trial if there is no room. */
void plan_evict(struct plan *plan, uint64_t kept_bytes);
void plan_discard(struct plan *plan, const char *name);
/* Adds nothing for 0. */
void plan_idle(struct plan *plan, const char *name, uint64_t duration_ns);
