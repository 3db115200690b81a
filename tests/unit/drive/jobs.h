/* Jobs and steps on the drives of a made-up machine. */
#pragma once

#include "tests/unit/drive/tree.h"

#define DRIVE "/dev/nvme0n1"
#define NEIGHBOUR "/dev/nvme1n1"

/* Plugs in and offers both, and gives the first. */
struct drive *jobs_start_drives(struct tree *tree);
/* Gives the record's flags as text. */
struct path jobs_begin(struct drive *drive, uint64_t id, uint64_t after_job);
/* The run goes on. */
void jobs_end(struct drive *drive);
struct path jobs_text(const json_t *json);
