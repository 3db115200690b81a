#include "proto/trace_file.h"

#include <errno.h>
#include <string.h>
#include <zstd.h>

#include "proto/file.h"
#include "proto/text.h"
#include "proto/varint.h"

/* Small batches keep each refill short, for a replay reads between its requests. */
enum { BATCH_BYTES = 16 << 10, MAX_RECORD_BYTES = 40, MAX_WINDOW_BITS = 23 };

static const char header[8] = {'S', 'S', 'D', 'L', 'T', 'R', 'C', 1};

struct trace_writer {
    int descriptor;
    ZSTD_CCtx *zstd;
    crypto_hash_sha256_state hash;
    struct buffer records;
    struct trace_request last;
};

struct trace_reader {
    int descriptor;
    off_t position;
    ZSTD_DCtx *zstd;
    bool frame_ended;
    crypto_hash_sha256_state *hash; /* or NULL */
    struct trace_request last;
    ZSTD_inBuffer input;
    struct varint_reader cursor;
    unsigned char packed[BATCH_BYTES], records[BATCH_BYTES];
};

struct trace_writer *trace_writer_open(int descriptor, struct error *error)
{
    if (ftruncate(descriptor, 0) != 0 || lseek(descriptor, 0, SEEK_SET) != 0) {
        error_write_errno(error, errno, "cannot write the trace");
        return NULL;
    }
    if (!file_write_all(descriptor, header, sizeof header, error))
        return NULL;
    struct trace_writer *writer = memory_new(1, sizeof *writer);
    writer->descriptor = descriptor;
    writer->zstd = ZSTD_createCCtx();
    if (writer->zstd == NULL)
        abort();
    crypto_hash_sha256_init(&writer->hash);
    return writer;
}

static bool compress_records(struct trace_writer *writer, ZSTD_EndDirective directive,
                             struct error *error)
{
    ZSTD_inBuffer input = {buffer_text(&writer->records), writer->records.size, 0};
    crypto_hash_sha256_update(&writer->hash, input.src, input.size);
    size_t unflushed = 0;
    do {
        char packed[BATCH_BYTES];
        ZSTD_outBuffer output = {packed, sizeof packed, 0};
        unflushed = ZSTD_compressStream2(writer->zstd, &output, &input, directive);
        if (ZSTD_isError(unflushed))
            return error_set(error, ERROR_SYSTEM, "zstd: %s", ZSTD_getErrorName(unflushed));
        if (!file_write_all(writer->descriptor, packed, output.pos, error))
            return false;
    } while (input.pos < input.size || (directive == ZSTD_e_end && unflushed > 0));
    buffer_truncate(&writer->records, 0);
    return true;
}

bool trace_writer_add(struct trace_writer *writer, const struct trace_request *request,
                      struct error *error)
{
    const struct trace_request *last = &writer->last;
    varint_write(&writer->records, request->operation);
    varint_write(&writer->records, request->time_ns - last->time_ns);
    varint_write_near(&writer->records, request->offset_bytes,
                      last->offset_bytes + last->length_bytes);
    varint_write(&writer->records, request->length_bytes);
    writer->last = *request;
    if (writer->records.size < BATCH_BYTES)
        return true;
    return compress_records(writer, ZSTD_e_continue, error);
}

bool trace_writer_finish(struct trace_writer *writer, struct hash *hash, struct error *error)
{
    if (!compress_records(writer, ZSTD_e_end, error))
        return false;
    *hash = hash_finish(&writer->hash);
    return true;
}

void trace_writer_release(struct trace_writer **writer)
{
    if (*writer == NULL)
        return;
    ZSTD_freeCCtx((*writer)->zstd);
    buffer_free(&(*writer)->records);
    free(TAKE(*writer));
}

struct trace_reader *trace_reader_open(int descriptor, struct error *error)
{
    char start[sizeof header];
    if (pread(descriptor, start, sizeof start, 0) != sizeof start ||
        memcmp(start, header, sizeof header) != 0) {
        error_write(error, ERROR_MALFORMED, "not a stored trace that this release can read");
        return NULL;
    }
    struct trace_reader *reader = memory_new(1, sizeof *reader);
    reader->descriptor = descriptor;
    reader->position = sizeof header;
    reader->cursor.at = reader->records;
    reader->zstd = ZSTD_createDCtx();
    if (reader->zstd == NULL)
        abort();
    ZSTD_DCtx_setParameter(reader->zstd, ZSTD_d_windowLogMax, MAX_WINDOW_BITS);
    return reader;
}

/* Leaves at least one whole record under the cursor, unless the trace ends first. */
static bool refill(struct trace_reader *reader, struct error *error)
{
    size_t kept = reader->cursor.left;
    memmove(reader->records, reader->cursor.at, kept);
    ZSTD_outBuffer output = {reader->records, sizeof reader->records, kept};
    while (output.pos < MAX_RECORD_BYTES && !reader->frame_ended) {
        if (reader->input.pos == reader->input.size) {
            ssize_t got =
                pread(reader->descriptor, reader->packed, sizeof reader->packed, reader->position);
            if (got < 0)
                return error_from_errno(error, errno, "cannot read the stored trace");
            reader->position += got;
            reader->input = (ZSTD_inBuffer){reader->packed, (size_t)got, 0};
        }
        size_t before = output.pos;
        size_t wanted = ZSTD_decompressStream(reader->zstd, &output, &reader->input);
        if (ZSTD_isError(wanted) || (wanted > 0 && reader->input.size == 0 && output.pos == before))
            return error_set(error, ERROR_MALFORMED, "the stored trace is damaged or cut short");
        reader->frame_ended = wanted == 0;
    }
    if (reader->hash != NULL)
        crypto_hash_sha256_update(reader->hash, reader->records + kept, output.pos - kept);
    reader->cursor = (struct varint_reader){reader->records, output.pos, false};
    return true;
}

enum trace_next trace_reader_next(struct trace_reader *reader, struct trace_request *request,
                                  struct error *error)
{
    struct varint_reader *cursor = &reader->cursor;
    if (cursor->left < MAX_RECORD_BYTES && !refill(reader, error))
        return TRACE_BROKEN;
    if (cursor->left == 0)
        return TRACE_END;
    struct trace_request *last = &reader->last;
    uint64_t operation = varint_read(cursor);
    last->time_ns += varint_read(cursor);
    last->offset_bytes = varint_read_near(cursor, last->offset_bytes + last->length_bytes);
    last->length_bytes = varint_read(cursor);
    if (cursor->broken || operation >= TRACE_OPERATIONS ||
        last->offset_bytes > TRACE_MAX_OFFSET_BYTES ||
        last->length_bytes > TRACE_MAX_LENGTH_BYTES) {
        error_write(error, ERROR_MALFORMED, "the stored trace has a damaged record");
        return TRACE_BROKEN;
    }
    last->operation = (enum trace_operation)operation;
    *request = *last;
    return TRACE_GOT;
}

void trace_reader_release(struct trace_reader **reader)
{
    if (*reader == NULL)
        return;
    ZSTD_freeDCtx((*reader)->zstd);
    free(TAKE(*reader));
}

bool trace_file_check(int descriptor, const char *hash, struct error *error)
{
    AUTO_TRACE_READER struct trace_reader *reader = trace_reader_open(descriptor, error);
    if (reader == NULL)
        return false;
    crypto_hash_sha256_state state;
    crypto_hash_sha256_init(&state);
    reader->hash = &state;
    struct trace_request request;
    enum trace_next next = TRACE_GOT;
    while (next == TRACE_GOT)
        next = trace_reader_next(reader, &request, error);
    if (next != TRACE_END)
        return false;
    if (text_equal(hash_finish(&state).text, hash))
        return true;
    return error_set(error, ERROR_MALFORMED, "the stored trace does not match its hash");
}
