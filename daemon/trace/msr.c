/* The CSV of the MSR Cambridge traces, with or without its header. Time is in ticks of 100 ns. */
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "daemon/trace/format.h"
#include "daemon/trace/rows.h"

enum { TIMESTAMP, HOSTNAME, DISK, TYPE, OFFSET, SIZE, RESPONSE_TIME, COLUMNS };
enum { NS_PER_TICK = 100 };

struct msr_state {
    struct rows rows;
    bool timed;
    uint64_t first_ticks; /* since 1601, which is too long ago for nanoseconds */
};

static bool is_header(const struct rows *rows)
{
    return strcasecmp(rows_cell(rows, TIMESTAMP), "Timestamp") == 0 &&
           strcasecmp(rows_cell(rows, TYPE), "Type") == 0;
}

static bool recognise(const char *line)
{
    CLEANUP(rows_free) struct rows rows = {0};
    struct error ignored;
    if (!rows_feed(&rows, line, &ignored))
        return false;
    const char *type = rows_cell(&rows, TYPE);
    return is_header(&rows) || strcasecmp(type, "Read") == 0 || strcasecmp(type, "Write") == 0;
}

static bool take_time(struct msr_state *state, uint64_t *time_ns, struct error *error)
{
    uint64_t ticks = 0;
    if (!trace_parse_number(rows_cell(&state->rows, TIMESTAMP), 1, "timestamp", &ticks, error))
        return false;
    if (!state->timed)
        state->first_ticks = ticks;
    state->timed = true;
    ticks = ticks > state->first_ticks ? ticks - state->first_ticks : 0;
    if (__builtin_mul_overflow(ticks, NS_PER_TICK, time_ns))
        return error_set(error, ERROR_INVALID, "the timestamp is centuries after the first");
    return true;
}

static bool parse(void *context, char *line, struct trace_sink *sink, struct error *error)
{
    struct msr_state *state = context;
    struct rows *rows = &state->rows;
    if (!rows_feed(rows, line, error))
        return false;
    if (!rows->complete || is_header(rows))
        return true;
    if (rows->count < COLUMNS)
        return error_set(error, ERROR_INVALID,
                         "expected Timestamp,Hostname,DiskNumber,Type,Offset,Size,ResponseTime");
    const char *type = rows_cell(rows, TYPE);
    bool reads = strcasecmp(type, "Read") == 0;
    if (!reads && strcasecmp(type, "Write") != 0)
        return error_set(error, ERROR_INVALID, "the type \"%.40s\" is not Read or Write", type);
    char disk[256];
    snprintf(disk, sizeof disk, "%s %s", rows_cell(rows, DISK), rows_cell(rows, HOSTNAME));
    struct trace_request request = {reads ? TRACE_READ : TRACE_WRITE};
    if (!take_time(state, &request.time_ns, error))
        return false;
    if (!trace_parse_number(rows_cell(rows, OFFSET), 1, "offset", &request.offset_bytes, error))
        return false;
    if (!trace_parse_number(rows_cell(rows, SIZE), 1, "size", &request.length_bytes, error))
        return false;
    return trace_sink_add(sink, disk, request, error);
}

static bool finish(void *context, struct error *error)
{
    return rows_finish(&((struct msr_state *)context)->rows, error);
}

static void release(void *context)
{
    rows_free(&((struct msr_state *)context)->rows);
}

const struct trace_format msr_format = {"msr-cambridge", recognise, sizeof(struct msr_state),
                                        parse,           finish,    release};
