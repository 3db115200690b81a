/* What a parser of one trace format provides, and what it may call. A parser is given the file's
 * lines in order, perhaps more than once, each time with fresh state. Its errors get the line's
 * number from the caller. */
#pragma once

#include "proto/trace_file.h"

struct trace_sink;

struct trace_format {
    const char *name;
    /* From the first line that is not blank, which is then parsed like the others. */
    bool (*recognise)(const char *line);
    size_t state_bytes; /* zeroed */
    bool (*parse)(void *state, char *line, struct trace_sink *sink, struct error *error);
    bool (*finish)(void *state, struct error *error); /* may be NULL */
    void (*release)(void *state);                     /* may be NULL */
};

extern const struct trace_format fio_format, blkparse_format, msr_format, procmon_format;

/* An offset for a write to the end of its file, as far as the trace has shown it. */
#define TRACE_APPEND UINT64_MAX

/* file names the address space: a file or a device. Time may count from any start. */
bool trace_sink_add(struct trace_sink *sink, const char *file, struct trace_request request,
                    struct error *error);
/* True once a pass has found no request, so that a format may take its second choice of lines. */
bool trace_sink_wants_fallback(const struct trace_sink *sink);

/* Cuts the line at white space and gives the number of words, of which it keeps at most `most`. */
size_t trace_split_words(char *line, char **words, size_t most);
/* Plain digits, times the unit. `what` is for the message. */
bool trace_parse_number(const char *text, uint64_t unit, const char *what, uint64_t *value,
                        struct error *error);
/* Seconds with a fraction after a point or a comma, at the start of the text. Gives what follows
 * them, or NULL. */
const char *trace_scan_seconds(const char *text, uint64_t *ns);
