/* The simulated drives of a bench. The set owns them, and their engines are valid until it is
 * closed. They touch no storage, and start blank with each process, but for their wear. */
#pragma once

#include "agent/engine/engine.h"
#include "proto/options.h"

struct sim_set;

struct sim_settings {
    const char *bench;
    struct text_list profiles; /* --simulate: built-in names or files; one may be given again */
    uint64_t speed;    /* --simulation-speed: the most virtual seconds a real one; 0 for no limit */
    const char *state; /* the folder in which wear is kept; NULL for none */
};

/* An empty list gives an empty set. A mistake in a profile is named with its file and line. */
struct sim_set *sim_set_open(const struct sim_settings *settings, struct error *error);
/* A new list, for the `drives` of a hello. It never changes. */
json_t *sim_set_describe(const struct sim_set *set);
/* Its `drive` is NULL if none has this key. The job-start record's `bench` is left to the caller.
 */
struct engine sim_set_find(struct sim_set *set, const char *key);
/* After every job has ended. Takes NULL. */
void sim_set_close(struct sim_set *set);
