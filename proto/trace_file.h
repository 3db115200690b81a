/* The form in which block traces are stored and sent, written and read as a stream. It must never
 * change: "SSDLTRC", a version byte, then one zstd frame of records. A record is four varints: the
 * operation, the time since the last record, the offset near the last one's end, and the length.
 * The hash is that of the records, so it depends on neither the source's format nor zstd's version.
 * Writers and readers borrow their descriptor. */
#pragma once

#include <stdint.h>

#include "proto/error.h"
#include "proto/hash.h"
#include "proto/memory.h"

#define TRACE_MAX_OFFSET_BYTES (UINT64_C(1) << 60)
#define TRACE_MAX_LENGTH_BYTES (UINT64_C(1) << 32)

enum trace_operation { TRACE_READ, TRACE_WRITE, TRACE_DISCARD, TRACE_FLUSH, TRACE_OPERATIONS };

struct trace_request {
    enum trace_operation operation;
    uint64_t time_ns;                    /* from the first request; never falls */
    uint64_t offset_bytes, length_bytes; /* both 0 for a flush */
};

struct trace_writer;
struct trace_reader;

#define AUTO_TRACE_WRITER CLEANUP(trace_writer_release)
#define AUTO_TRACE_READER CLEANUP(trace_reader_release)

/* Replaces what the file held. */
struct trace_writer *trace_writer_open(int descriptor, struct error *error);
bool trace_writer_add(struct trace_writer *writer, const struct trace_request *request,
                      struct error *error);
bool trace_writer_finish(struct trace_writer *writer, struct hash *hash, struct error *error);
void trace_writer_release(struct trace_writer **writer);

enum trace_next { TRACE_GOT, TRACE_END, TRACE_BROKEN };

/* From the start of the file, whose position it leaves alone. */
struct trace_reader *trace_reader_open(int descriptor, struct error *error);
enum trace_next trace_reader_next(struct trace_reader *reader, struct trace_request *request,
                                  struct error *error);
void trace_reader_release(struct trace_reader **reader);

/* Reads the whole file, to see that it is the trace with this hash. */
bool trace_file_check(int descriptor, const char *hash, struct error *error);
