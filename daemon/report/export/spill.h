/* Keeps a long text out of memory: once it is large, it goes on in a scratch file. */
#pragma once

#include "proto/buffer.h"

/* Set the folder, and the file to -1. The declaring scope owns the file, if one is made. */
struct spill {
    const char *folder;
    int file;
    bool failed;
    struct error error;
};

#define AUTO_SPILL CLEANUP(spill_close)

/* Moves the text to the end of the file, if there is much of it. The spill may be NULL. */
void spill_if_large(struct spill *spill, struct buffer *text);
/* If a file was begun, moves the rest there too. False if anything could not be written. */
bool spill_finish(struct spill *spill, struct buffer *text, struct error *error);
void spill_close(struct spill *spill);
