/* The logs of one fio run, which the daemon takes as one upload. */
#pragma once

#include "proto/buffer.h"

bool fio_logs_are_named(const char *const paths[], size_t count);
/* The highest job's number among the logs of this one's name in its folder, or 0 if it is alone. */
long fio_logs_count_beside(const char *path);
/* Appends them as a compressed tar archive, which is the same for the same files. */
bool fio_logs_pack(const char *const paths[], size_t count, struct buffer *out,
                   struct error *error);
