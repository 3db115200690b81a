/* fio's random_distribution as a stream's hot zones. */
#pragma once

#include "daemon/fio/load.h"
#include "proto/buffer.h"

/* Appends the YAML list, or nothing for an even spread. size is the job's. */
bool fio_zones_spell(const struct fio_options *options, const struct fio_load *load,
                     struct extent size, struct buffer *out, struct error *error);
