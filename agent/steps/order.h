/* A job as the daemon orders it, read and checked whole before any of it runs. */
#pragma once

#include "agent/engine/engine.h"

/* Starts as {0}, and owns its steps. */
struct order {
    struct engine_job job;
    bool closes_run;
    struct step *steps;
    size_t step_count;
};

/* The order needs freeing whether or not this succeeds. */
bool order_read(const json_t *json, struct order *order, struct error *error);
void order_free(struct order *order);
