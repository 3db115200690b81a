/* Process Monitor's CSV. Columns are found by name; only reads, writes and flushes that succeeded
 * are taken. Numbers and times are written as the recording machine's locale has them. */
#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "daemon/trace/format.h"
#include "daemon/trace/rows.h"
#include "proto/clock.h"
#include "proto/text.h"

enum column { OPERATION, PATH, DETAIL, RESULT, TIME_OF_DAY, RELATIVE_TIME, COLUMNS };
enum { REQUIRED_COLUMNS = RESULT, ABSENT = ROW_MAX_CELLS, MAX_SEPARATOR_BYTES = 3 };

static const char *const column_names[] = {"Operation",   "Path",          "Detail", "Result",
                                           "Time of Day", "Relative Time", NULL};

/* The later names are those of its advanced output. */
static const char *const operation_names[TRACE_OPERATIONS][4] = {
    [TRACE_READ] = {"ReadFile", "IRP_MJ_READ", "FASTIO_READ"},
    [TRACE_WRITE] = {"WriteFile", "IRP_MJ_WRITE", "FASTIO_WRITE"},
    [TRACE_FLUSH] = {"FlushBuffersFile", "IRP_MJ_FLUSH_BUFFERS"},
};

struct procmon_state {
    struct rows rows;
    size_t places[COLUMNS];
    size_t width; /* 0 before the header */
    uint64_t clock_ns, turns_ns;
};

static bool recognise(const char *line)
{
    return strcasestr(line, "Operation") != NULL && strcasestr(line, "Path") != NULL;
}

static const char *cell(const struct procmon_state *state, enum column column)
{
    return rows_cell(&state->rows, state->places[column]);
}

static bool take_header(struct procmon_state *state, struct error *error)
{
    state->width = state->rows.count;
    for (size_t column = 0; column < COLUMNS; column++) {
        state->places[column] = ABSENT;
        for (size_t place = 0; place < state->width; place++)
            if (strcasecmp(rows_cell(&state->rows, place), column_names[column]) == 0)
                state->places[column] = place;
        if (column < REQUIRED_COLUMNS && state->places[column] == ABSENT)
            return error_set(error, ERROR_INVALID, "the column \"%s\" is missing",
                             column_names[column]);
    }
    return true;
}

/* What groups digits: a comma, a point, an apostrophe, or a space of any width. Windows' own
 * no-break space is not UTF-8, and so arrives as an escape. */
static size_t separator_bytes(const char *text)
{
    size_t size = text[0] != '\0' && strchr(",.' ", text[0]) != NULL;
    if (text_starts_with(text, "%X"))
        size = strnlen(text, strlen("%XA0"));
    if (size == 0)
        while (size < MAX_SEPARATOR_BYTES && (unsigned char)text[size] > 127)
            size++;
    return isdigit((unsigned char)text[size]) ? size : 0;
}

static bool read_detail(const char *detail, const char *label, uint64_t *value, struct error *error)
{
    const char *at = strstr(detail, label);
    if (at == NULL)
        return error_set(error, ERROR_INVALID, "the detail has no \"%s\"", label);
    char digits[32];
    size_t count = 0;
    for (at += strlen(label); isdigit((unsigned char)*at) && count < sizeof digits - 1;) {
        digits[count++] = *at++;
        at += separator_bytes(at);
    }
    digits[count] = '\0';
    if (count == 0 || (*at != '\0' && *at != ','))
        return error_set(error, ERROR_INVALID, "no number follows \"%s\"", label);
    return trace_parse_number(digits, 1, "number", value, error);
}

/* 4:33:14.5985172 PM, 16.33.14,5985172 and the like. Every locale's clock turns over at twelve or
 * twenty-four hours, so the words for morning and afternoon are not needed. */
static bool take_time(struct procmon_state *state, uint64_t *time_ns, struct error *error)
{
    enum column column = state->places[RELATIVE_TIME] != ABSENT ? RELATIVE_TIME : TIME_OF_DAY;
    if (state->places[column] == ABSENT)
        return true;
    const char *text = cell(state, column);
    char *at = (char *)text + strcspn(text, "0123456789");
    unsigned long hours = strtoul(at, &at, 10);
    unsigned long minutes = *at == ':' || *at == '.' ? strtoul(at + 1, &at, 10) : 60;
    uint64_t ns = 0;
    if (minutes >= 60 || *at == '\0' || trace_scan_seconds(at + 1, &ns) == NULL ||
        ns > NS_PER_MINUTE)
        return error_set(error, ERROR_INVALID, "\"%.40s\" is not a time", text);
    ns += hours % 12 * NS_PER_HOUR + minutes * NS_PER_MINUTE;
    if (ns + NS_PER_HOUR < state->clock_ns)
        state->turns_ns += 12 * NS_PER_HOUR;
    if (ns < state->clock_ns + 11 * NS_PER_HOUR || state->turns_ns == 0)
        state->clock_ns = ns; /* else it is a straggler from before the turn */
    *time_ns = state->turns_ns + state->clock_ns;
    return true;
}

/* TRACE_OPERATIONS for any other. */
static enum trace_operation find_operation(const char *name)
{
    for (enum trace_operation operation = 0; operation < TRACE_OPERATIONS; operation++)
        for (const char *const *known = operation_names[operation]; *known != NULL; known++)
            if (strcasecmp(*known, name) == 0)
                return operation;
    return TRACE_OPERATIONS;
}

static bool take_row(struct procmon_state *state, struct trace_sink *sink, struct error *error)
{
    if (state->rows.count < state->width)
        return error_set(error, ERROR_INVALID, "the row has %zu cells, and the header %zu",
                         state->rows.count, state->width);
    struct trace_request request = {find_operation(cell(state, OPERATION))};
    if (request.operation == TRACE_OPERATIONS ||
        (state->places[RESULT] != ABSENT && strcasecmp(cell(state, RESULT), "SUCCESS") != 0))
        return true;
    if (!take_time(state, &request.time_ns, error))
        return false;
    const char *detail = cell(state, DETAIL);
    if (request.operation != TRACE_FLUSH) {
        if (strstr(detail, "Offset: -1,") != NULL)
            request.offset_bytes = TRACE_APPEND;
        else if (!read_detail(detail, "Offset: ", &request.offset_bytes, error))
            return false;
        if (!read_detail(detail, "Length: ", &request.length_bytes, error))
            return false;
    }
    /* Windows ignores case in names. */
    AUTO_FREE char *path = memory_copy_text(cell(state, PATH));
    for (char *at = path; *at != '\0'; at++)
        *at = (char)tolower((unsigned char)*at);
    return trace_sink_add(sink, path, request, error);
}

static bool parse(void *context, char *line, struct trace_sink *sink, struct error *error)
{
    struct procmon_state *state = context;
    if (!rows_feed(&state->rows, line, error))
        return false;
    if (!state->rows.complete)
        return true;
    return state->width == 0 ? take_header(state, error) : take_row(state, sink, error);
}

static bool finish(void *context, struct error *error)
{
    return rows_finish(&((struct procmon_state *)context)->rows, error);
}

static void release(void *context)
{
    rows_free(&((struct procmon_state *)context)->rows);
}

const struct trace_format procmon_format = {
    "process-monitor", recognise, sizeof(struct procmon_state), parse, finish, release};
