#include "daemon/http/pieces.h"

#include <string.h>

enum { GZIP_LEVEL = 1, GZIP_WINDOW_BITS = 15 + 16, GZIP_MEMORY_LEVEL = 6, PACKED_BYTES = 32 << 10 };

bool pieces_compress(struct pieces *pieces)
{
    int status = deflateInit2(&pieces->packer, GZIP_LEVEL, Z_DEFLATED, GZIP_WINDOW_BITS,
                              GZIP_MEMORY_LEVEL, Z_DEFAULT_STRATEGY);
    pieces->gzip = status == Z_OK;
    return pieces->gzip;
}

static void pack(struct pieces *pieces, const struct buffer *plain)
{
    z_stream *packer = &pieces->packer;
    packer->next_in = (Bytef *)plain->data;
    packer->avail_in = (uInt)plain->size;
    do {
        packer->next_out = (Bytef *)buffer_reserve(&pieces->ready, PACKED_BYTES);
        packer->avail_out = PACKED_BYTES;
        deflate(packer, pieces->ended ? Z_FINISH : Z_NO_FLUSH);
        buffer_commit(&pieces->ready, PACKED_BYTES - packer->avail_out);
    } while (packer->avail_out == 0);
}

bool pieces_fill(struct pieces *pieces, const struct reply_source *source, struct lab_context *lab,
                 struct error *error)
{
    AUTO_BUFFER struct buffer plain = {0};
    buffer_truncate(&pieces->ready, 0);
    pieces->taken_bytes = 0;
    struct buffer *out = pieces->gzip ? &plain : &pieces->ready;
    if (!source->next(source->state, lab, out, &pieces->ended, error))
        return false;
    if (pieces->gzip)
        pack(pieces, &plain);
    return true;
}

size_t pieces_take(struct pieces *pieces, char *out, size_t room)
{
    size_t left = pieces->ready.size - pieces->taken_bytes;
    size_t size = left < room ? left : room;
    memcpy(out, buffer_text(&pieces->ready) + pieces->taken_bytes, size);
    pieces->taken_bytes += size;
    return size;
}

void pieces_free(struct pieces *pieces)
{
    if (pieces->gzip)
        deflateEnd(&pieces->packer);
    buffer_free(&pieces->ready);
}
