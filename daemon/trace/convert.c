#include <ctype.h>
#include <string.h>
#include <sys/param.h>

#include "daemon/trace/format.h"
#include "daemon/trace/lines.h"
#include "daemon/trace/trace.h"
#include "proto/id_map.h"
#include "proto/text.h"

enum { MAX_REQUESTS = 100000000, MAX_FILES = 250000, FILE_ALIGNMENT_BYTES = 4096 };
enum { MAX_TITLE_LINES = 10 };

static const uint64_t MAX_DISCARD_BYTES = UINT64_C(1) << 50;

static const struct trace_format *const formats[] = {&fio_format, &blkparse_format, &msr_format,
                                                     &procmon_format};

/* A file or device of the source. Where there are several, the part of each that is used gets its
 * own place, in the order of their first use. */
struct space {
    int64_t id; /* a hash of its name */
    struct space *next;
    uint64_t first_byte, end_byte;
    uint64_t shift_bytes;
};

struct tally {
    uint64_t requests, counts[TRACE_OPERATIONS], bytes[TRACE_OPERATIONS];
    uint64_t first_ns, last_ns;
    uint64_t first_byte, end_byte, largest_bytes, address_bits;
};

struct trace_sink {
    const struct trace_format *format;
    bool fallback;
    struct id_map spaces;
    struct space *first_space, *newest_space;
    uint64_t space_count;
    struct trace_writer *writer;
    struct tally tally;
    struct hash hash;
};

static struct space *find_space(struct trace_sink *sink, const char *name)
{
    static const unsigned char key[crypto_shorthash_KEYBYTES];
    int64_t id = 0;
    crypto_shorthash((unsigned char *)&id, (const unsigned char *)name, strlen(name), key);
    struct space *space = id_map_find(&sink->spaces, id);
    if (space != NULL || sink->space_count == MAX_FILES)
        return space;
    space = memory_new(1, sizeof *space);
    *space = (struct space){.id = id, .first_byte = UINT64_MAX};
    id_map_add(&sink->spaces, space);
    *(sink->space_count++ == 0 ? &sink->first_space : &sink->newest_space->next) = space;
    sink->newest_space = space;
    return space;
}

static bool place_request(struct trace_sink *sink, const char *file, struct trace_request *request,
                          struct error *error)
{
    struct space *space = find_space(sink, file);
    if (space == NULL)
        return error_set(error, ERROR_INVALID, "a trace may use %d files at most", MAX_FILES);
    if (request->offset_bytes == TRACE_APPEND)
        request->offset_bytes = space->end_byte;
    if (request->length_bytes > TRACE_MAX_LENGTH_BYTES)
        return error_set(error, ERROR_INVALID, "the request is longer than 4 GiB");
    if (request->offset_bytes > TRACE_MAX_OFFSET_BYTES)
        return error_set(error, ERROR_INVALID, "the offset is beyond 1 EiB");
    space->first_byte = MIN(space->first_byte, request->offset_bytes);
    space->end_byte = MAX(space->end_byte, request->offset_bytes + request->length_bytes);
    request->offset_bytes += space->shift_bytes;

    struct tally *tally = &sink->tally;
    tally->first_byte = MIN(tally->first_byte, request->offset_bytes);
    tally->end_byte = MAX(tally->end_byte, request->offset_bytes + request->length_bytes);
    tally->address_bits |= request->offset_bytes | request->length_bytes;
    if (request->operation != TRACE_DISCARD)
        tally->largest_bytes = MAX(tally->largest_bytes, request->length_bytes);
    return true;
}

static bool add_request(struct trace_sink *sink, const char *file, struct trace_request request,
                        struct error *error)
{
    struct tally *tally = &sink->tally;
    if (request.operation != TRACE_FLUSH && request.length_bytes == 0)
        return true;
    if (request.operation != TRACE_FLUSH && !place_request(sink, file, &request, error))
        return false;
    if (tally->requests == MAX_REQUESTS)
        return error_set(error, ERROR_INVALID, "a trace may hold 100 million requests at most");
    if (request.time_ns > INT64_MAX)
        return error_set(error, ERROR_INVALID, "the time is out of range");
    if (tally->requests++ == 0)
        tally->first_ns = request.time_ns;
    /* Tools that log from several CPUs are slightly out of order. The file's order holds. */
    tally->last_ns = MAX(tally->last_ns, request.time_ns);
    request.time_ns = tally->last_ns - tally->first_ns;
    tally->counts[request.operation]++;
    tally->bytes[request.operation] += request.length_bytes;
    return trace_writer_add(sink->writer, &request, error);
}

/* The stored form limits a request's length, so a longer discard becomes several. */
bool trace_sink_add(struct trace_sink *sink, const char *file, struct trace_request request,
                    struct error *error)
{
    if (request.operation != TRACE_DISCARD)
        return add_request(sink, file, request, error);
    if (request.length_bytes > MAX_DISCARD_BYTES)
        return error_set(error, ERROR_INVALID, "the discard is longer than 1 PiB");
    for (uint64_t left = request.length_bytes; left > 0; left -= request.length_bytes) {
        request.length_bytes = MIN(left, TRACE_MAX_LENGTH_BYTES);
        if (!add_request(sink, file, request, error))
            return false;
        request.offset_bytes += request.length_bytes;
    }
    return true;
}

bool trace_sink_wants_fallback(const struct trace_sink *sink)
{
    return sink->fallback;
}

static bool blame_line(const struct lines *lines, struct error *error)
{
    if (error->kind != ERROR_INVALID)
        return false;
    struct error cause = *error;
    return error_at_line(error, lines_number(lines), "%s", cause.message);
}

static const struct trace_format *recognise(const char *line)
{
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (formats[i]->recognise(line))
            return formats[i];
    return NULL;
}

/* A title, or a spreadsheet's "sep=;". A line that begins with a figure may be a spoilt request. */
static bool may_be_title(const char *line)
{
    return !isdigit((unsigned char)line[strspn(line, "\" ")]);
}

/* Leaves `line` at the first one of the format. */
static bool detect_format(struct trace_sink *sink, struct lines *lines, char **line,
                          struct error *error)
{
    int first_line = 0;
    for (int titles = 0; titles <= MAX_TITLE_LINES;) {
        if (!lines_next(lines, line, error))
            return false;
        if (*line == NULL)
            break;
        *line = text_trim(*line);
        if (**line == '\0')
            continue;
        sink->format = recognise(*line);
        if (sink->format != NULL)
            return true;
        if (titles++ == 0)
            first_line = lines_number(lines);
        if (!may_be_title(*line))
            break;
    }
    if (first_line == 0)
        return error_set(error, ERROR_INVALID, "the file is empty");
    return error_at_line(error, first_line,
                         "this is not the start of a fio iolog, blkparse text, MSR Cambridge CSV "
                         "or Process Monitor CSV");
}

static bool parse_lines(struct trace_sink *sink, void *state, struct lines *lines, char *line,
                        struct error *error)
{
    while (line != NULL) {
        if (!sink->format->parse(state, line, sink, error))
            return blame_line(lines, error);
        if (!lines_next(lines, &line, error))
            return false;
    }
    if (sink->format->finish != NULL && !sink->format->finish(state, error))
        return blame_line(lines, error);
    return true;
}

static bool run_pass(struct trace_sink *sink, int input, int output, struct error *error)
{
    AUTO_LINES struct lines *lines = lines_open(input, error);
    char *line = NULL;
    if (lines == NULL)
        return false;
    if (!detect_format(sink, lines, &line, error))
        return false;
    AUTO_TRACE_WRITER struct trace_writer *writer = trace_writer_open(output, error);
    if (writer == NULL)
        return false;
    sink->writer = writer;
    sink->tally = (struct tally){.first_byte = UINT64_MAX};
    AUTO_FREE void *state = memory_new(1, sink->format->state_bytes);
    bool parsed = parse_lines(sink, state, lines, line, error);
    if (sink->format->release != NULL)
        sink->format->release(state);
    if (!parsed)
        return false;
    return trace_writer_finish(writer, &sink->hash, error);
}

static bool lay_out_spaces(struct trace_sink *sink, struct error *error)
{
    uint64_t free_byte = 0;
    for (struct space *space = sink->first_space; space != NULL; space = space->next) {
        uint64_t start = space->first_byte - space->first_byte % FILE_ALIGNMENT_BYTES;
        space->shift_bytes = free_byte - start;
        free_byte += roundup(space->end_byte - start, FILE_ALIGNMENT_BYTES);
        space->end_byte = 0; /* for appends to fall where they did */
        if (free_byte > TRACE_MAX_OFFSET_BYTES)
            return error_set(error, ERROR_INVALID, "the files together are larger than 1 EiB");
    }
    return true;
}

static bool run_passes(struct trace_sink *sink, int input, int output, struct error *error)
{
    if (!run_pass(sink, input, output, error))
        return false;
    sink->fallback = sink->space_count == 0;
    if (sink->fallback && !run_pass(sink, input, output, error))
        return false;
    if (sink->tally.largest_bytes == 0)
        return error_set(error, ERROR_INVALID, "the trace holds no reads or writes");
    if (sink->space_count == 1)
        return true;
    if (!lay_out_spaces(sink, error))
        return false;
    return run_pass(sink, input, output, error);
}

static json_t *describe(const struct trace_sink *sink, int output)
{
    const struct tally *tally = &sink->tally;
    json_t *json = json_pack("{s:s, s:s}", "format", sink->format->name, "hash", sink->hash.text);
    json_set_count(json, "requests", tally->requests);
    json_set_count(json, "reads", tally->counts[TRACE_READ]);
    json_set_count(json, "writes", tally->counts[TRACE_WRITE]);
    json_set_count(json, "discards", tally->counts[TRACE_DISCARD]);
    json_set_count(json, "flushes", tally->counts[TRACE_FLUSH]);
    json_set_count(json, "read_bytes", tally->bytes[TRACE_READ]);
    json_set_count(json, "write_bytes", tally->bytes[TRACE_WRITE]);
    json_set_count(json, "discard_bytes", tally->bytes[TRACE_DISCARD]);
    json_set_count(json, "duration_ns", tally->last_ns - tally->first_ns);
    json_set_count(json, "files", sink->space_count);
    json_set_count(json, "first_byte", tally->first_byte);
    json_set_count(json, "end_byte", tally->end_byte);
    json_set_count(json, "largest_bytes", tally->largest_bytes);
    json_set_count(json, "alignment_bytes", tally->address_bits & -tally->address_bits);
    json_set_integer(json, "stored_bytes", lseek(output, 0, SEEK_CUR));
    return json;
}

json_t *trace_convert(int input, int output, struct error *error)
{
    struct trace_sink sink = {0};
    bool converted = run_passes(&sink, input, output, error);
    id_map_clear(&sink.spaces, free);
    return converted ? describe(&sink, output) : NULL;
}
