/* What the lab does with each of a job's options: takes it, drops it with a note, or refuses it. */
#pragma once

#include "daemon/fio/options.h"
#include "proto/json.h"

/* Adds the names of those dropped to `dropped`: lists, by the reason. */
bool fio_vocabulary_check(const struct fio_options *options, json_t *dropped, struct error *error);
