/* Turns the block traces of other tools into the stored form, and holds the shipped ones. It may be
 * used from any thread. */
#pragma once

#include "proto/json.h"

/* Reads a trace in any supported format and replaces the output's content with its stored form.
 * Both are seekable files. The caller owns the statistics:
 *
 * {format, hash, requests, reads, writes, discards, flushes, read_bytes, write_bytes,
 * discard_bytes, duration_ns, files, first_byte, end_byte, largest_bytes, alignment_bytes,
 * stored_bytes}
 *
 * largest_bytes is of reads and writes. alignment_bytes divides every offset and length. */
json_t *trace_convert(int input, int output, struct error *error);

/* Each one's statistics and `description` by its name. A new object. */
json_t *shipped_traces_describe(void);
/* A new descriptor of the stored form, or -1 if no shipped trace has this hash. */
int shipped_traces_open(const char *hash);
