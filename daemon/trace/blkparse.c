/* blkparse's default text: `MAJOR,MINOR CPU SEQUENCE SECONDS PID ACTION RWBS SECTOR + COUNT
 * [PROCESS]`, followed by summaries. A request appears under several actions. Those issued to the
 * device (D) are taken, or the queued ones (Q) where there are none, as on device-mapper. */
#include <ctype.h>
#include <string.h>

#include "daemon/trace/format.h"
#include "proto/text.h"

enum { DEVICE, CPU, SEQUENCE, SECONDS, PID, ACTION, RWBS, SECTOR, PLUS, COUNT, WORDS };
enum { SECTOR_BYTES = 512 };

struct blkparse_state {
    bool in_summary;
};

static bool is_event(const char *line)
{
    line += strspn(line, " \t");
    size_t major = strspn(line, "0123456789");
    if (major == 0 || line[major] != ',')
        return false;
    size_t minor = strspn(line + major + 1, "0123456789");
    return minor > 0 && isblank((unsigned char)line[major + 1 + minor]);
}

static bool is_remark(const char *line)
{
    return text_starts_with(line, "Input file ") || line[0] == '#';
}

static bool starts_summary(const char *line)
{
    return text_starts_with(line, "CPU") || text_starts_with(line, "Total (") ||
           text_starts_with(line, "Throughput (");
}

static bool recognise(const char *line)
{
    return is_event(line) || text_starts_with(line, "Input file ");
}

static bool take_event(char **words, size_t count, struct trace_sink *sink, struct error *error)
{
    struct trace_request request = {TRACE_FLUSH};
    const char *end = trace_scan_seconds(words[SECONDS], &request.time_ns);
    if (end == NULL || *end != '\0')
        return error_set(error, ERROR_INVALID, "\"%.40s\" is not a time", words[SECONDS]);
    const char *flags = words[RWBS];
    if (flags[strspn(flags, "FRWDENASMBU")] != '\0')
        return error_set(error, ERROR_INVALID, "\"%.40s\" is not a kind of request", flags);
    /* A leading F is a flush before the request; a later one is forced unit access. */
    if (flags[0] == 'F' && !trace_sink_add(sink, words[DEVICE], request, error))
        return false;
    const char *operation = strpbrk(flags, "RWD");
    if (operation == NULL)
        return true;
    /* Empty requests show only their process, and passed-through commands their bytes too. */
    if ((count > SECTOR && words[SECTOR][0] == '[') ||
        (count > PLUS && strchr("([", words[PLUS][0]) != NULL))
        return true;
    if (count <= COUNT || !text_equal(words[PLUS], "+"))
        return error_set(error, ERROR_INVALID, "expected SECTOR + COUNT after %s", flags);
    request.operation = *operation == 'R'   ? TRACE_READ
                        : *operation == 'W' ? TRACE_WRITE
                                            : TRACE_DISCARD;
    return trace_parse_number(words[SECTOR], SECTOR_BYTES, "sector", &request.offset_bytes,
                              error) &&
           trace_parse_number(words[COUNT], SECTOR_BYTES, "count", &request.length_bytes, error) &&
           trace_sink_add(sink, words[DEVICE], request, error);
}

static bool parse(void *context, char *line, struct trace_sink *sink, struct error *error)
{
    struct blkparse_state *state = context;
    if (!is_event(line)) {
        state->in_summary |= starts_summary(line);
        return state->in_summary || is_remark(line) || *text_trim(line) == '\0' ||
               error_set(error, ERROR_INVALID, "this is neither an event nor a summary");
    }
    state->in_summary = false;
    char *words[WORDS];
    size_t count = trace_split_words(line, words, WORDS);
    if (count <= RWBS)
        return error_set(error, ERROR_INVALID, "the event is cut short");
    return !text_equal(words[ACTION], trace_sink_wants_fallback(sink) ? "Q" : "D") ||
           take_event(words, count, sink, error);
}

const struct trace_format blkparse_format = {"blkparse", recognise, sizeof(struct blkparse_state),
                                             parse};
