/* A streamed reply on its way from its source to the connection. It starts as {0}, and belongs to
 * one thread at a time. */
#pragma once

#include <zlib.h>

#include "daemon/http/call.h"

struct pieces {
    bool gzip;
    z_stream packer;
    struct buffer ready;
    size_t taken_bytes;
    bool ended; /* the source has no more than what is ready */
};

/* Before the first piece. False if they cannot be compressed, and go as they are. */
bool pieces_compress(struct pieces *pieces);
/* Once all that was ready is taken. It may give nothing, and not be the end. */
bool pieces_fill(struct pieces *pieces, const struct reply_source *source, struct lab_context *lab,
                 struct error *error);
/* Returns how many bytes there were. */
size_t pieces_take(struct pieces *pieces, char *out, size_t room);
void pieces_free(struct pieces *pieces);
