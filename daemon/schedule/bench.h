/* What a bench's messages mean for its drives and their runs, for this folder alone. */
#pragma once

#include "daemon/schedule/run.h"

/* Each finds it, or adds it. */
struct scheduled_bench *bench_add(struct scheduler *scheduler, int64_t id);
struct scheduled_drive *bench_add_drive(struct scheduler *scheduler, struct scheduled_bench *bench,
                                        int64_t id, bool simulated);
void bench_detach_drive(struct scheduled_drive *drive);
void bench_free_drive(void *drive);

void bench_hear(const struct turn *turn, struct scheduled_bench *bench, uint64_t clock_ns);
void bench_take_hello(const struct turn *turn, struct scheduled_bench *bench,
                      const struct event *hello);
/* Holds the jobs that are out against those that the agent says it has. */
void bench_check_jobs(const struct turn *turn, struct scheduled_bench *bench,
                      const struct event *event);
void bench_go_offline(struct scheduled_bench *bench, uint64_t now_ns);
void bench_take_leave(struct scheduled_bench *bench, uint64_t now_ns);
