/* What writing does to a simulated drive in the long run. It follows from the bytes that its flash
 * has taken, which outlive the agent's process. */
#pragma once

#include "agent/sim/model.h"
#include "proto/json.h"

/* Counts writes of the host's, as the flash takes them. */
void wear_add(struct model *model, const struct traffic *traffic, double written_bytes);
/* How much more of this traffic the drive will take: infinite if it never dies. */
double wear_left_bytes(const struct model *model, const struct traffic *traffic);
bool wear_is_dead(const struct model *model);
/* The pages that age has made unreadable. */
uint64_t wear_bad_pages(const struct model *model);
/* Adds to the values of its health, if it wears at all. */
void wear_describe(const struct model *model, json_t *values);

/* Its lifetime counters, in a file. A file that cannot be read leaves the drive new. */
void wear_load(struct model *model, const char *path);
void wear_save(const struct model *model, const char *path);
