/* Whole files, read and written safely. */
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

#include "proto/buffer.h"
#include "proto/error.h"

/* Appends the file to the buffer. A missing file is ERROR_NOT_FOUND. */
bool file_read(const char *path, size_t limit_bytes, struct buffer *out, struct error *error);
/* Durably, and so that a crash leaves either the old content or the new. */
bool file_replace(const char *path, const void *data, size_t size, mode_t mode,
                  struct error *error);
bool file_write_all(int descriptor, const void *data, size_t size, struct error *error);
/* Makes a new name in the file's folder durable. */
bool file_sync_parent(const char *path, struct error *error);
/* With its parents. */
bool file_make_folder(const char *path, mode_t mode, struct error *error);
/* Held until the returned descriptor is closed; -1 on failure, ERROR_CONFLICT if it is taken. */
int file_lock(const char *path, struct error *error);
/* A new file without a name, which is gone once it is closed; -1 on failure. */
int file_open_scratch(const char *folder, struct error *error);

struct disk_space {
    uint64_t size_bytes;
    uint64_t free_bytes; /* for an ordinary user */
};

/* Of the file system that holds the path. */
bool file_measure_disk(const char *path, struct disk_space *space, struct error *error);
