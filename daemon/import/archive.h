/* The files in a ZIP, tar or compressed file, unpacked in memory. */
#pragma once

#include "proto/buffer.h"

struct unpacked_file {
    char *name; /* without its folder */
    struct buffer content;
};

/* Starts as {0}. The declaring scope owns it. */
struct unpacked {
    struct unpacked_file *files;
    size_t count;
};

#define AUTO_UNPACKED CLEANUP(unpacked_free)

/* Gives no files, and true, if the data is not packed. Folders and hidden files are left out. A
 * file that is only compressed gets the name given. */
bool unpacked_read(const char *data, size_t size, const char *name, struct unpacked *unpacked,
                   struct error *error);
void unpacked_free(struct unpacked *unpacked);
