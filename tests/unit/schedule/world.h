/* A daemon, one agent and an unreliable network between them, for random histories. The agent is
 * gullible: it starts what it is offered at once, so only the scheduler upholds the invariants. */
#pragma once

#include "daemon/schedule/schedule.h"

enum { WORLD_DRIVES = 3, WORLD_RUNS = 5, WORLD_HELD_JOBS = 16, WORLD_PACKETS = 32 };

struct order {
    uint64_t number;
    int64_t drive, run;
    uint64_t trial, job, attempt;
    struct job_outline outline;
};

struct held_job {
    struct order order;
    uint64_t end_ns; /* on the world's clock */
    uint64_t ended_clock_ns;
    bool ended;
    enum job_outcome outcome;
};

enum packet_type {
    PACKET_HELLO,
    PACKET_POLL,
    PACKET_REPORT,
    PACKET_START,
    PACKET_STOP,
    PACKET_ACK
};

struct packet {
    enum packet_type type;
    uint64_t arrives_ns;
    unsigned session;
    uint64_t clock_ns;
    uint64_t numbers[WORLD_HELD_JOBS];
    size_t number_count;
    struct held_job job;
};

struct world_agent {
    unsigned session;
    uint64_t booted_ns;
    struct held_job jobs[WORLD_HELD_JOBS];
    size_t job_count;
    uint64_t *seen;
    size_t seen_count;
    struct held_job last[WORLD_DRIVES + 1]; /* to have ended on each drive in this session */
};

struct world_run {
    struct stored_run stored; /* as the effects left it */
    bool submitted, gone;
    unsigned ends;
};

struct world {
    uint64_t seed, dice;
    uint64_t now_ns;
    bool hostile;
    uint64_t slots;
    struct world_agent agent;
    struct packet packets[WORLD_PACKETS];
    size_t packet_count;

    struct scheduler *scheduler;
    uint64_t daemon_clock_ahead_ns;
    unsigned known_session;
    struct world_run runs[WORLD_RUNS + 1];
    unsigned measurements, retries, runs_done;
};

#define world_check(world, holds)                                                                  \
    ((holds) ? (void)0 : world_fail(world, #holds, __FILE__, __LINE__))
__attribute__((noreturn)) void world_fail(const struct world *world, const char *what,
                                          const char *file, int line);

uint64_t world_roll(struct world *world, uint64_t sides);
void world_send(struct world *world, struct packet packet);
void world_deliver(struct world *world);

void agent_take(struct world *world, const struct packet *packet);
void agent_work(struct world *world);
void agent_crash(struct world *world, bool reboot);

void daemon_step(struct world *world, struct event event);
void daemon_take(struct world *world, const struct packet *packet);
void daemon_restart(struct world *world);
