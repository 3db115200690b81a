/* blkparse's default text: `MAJOR,MINOR CPU SEQUENCE SECONDS PID ACTION RWBS SECTOR + COUNT
 * [PROCESS]`, followed by summaries. A request appears under several actions. Those issued to the
 * device (D) are taken, or the queued ones (Q) where there are none, as on device-mapper. One
 * that the driver gave back (R) is issued again, and counts once. */
#include <ctype.h>
#include <string.h>

#include "daemon/trace/format.h"
#include "proto/text.h"

enum { DEVICE, CPU, SEQUENCE, SECONDS, PID, ACTION, RWBS, SECTOR, PLUS, COUNT, WORDS };
enum { SECTOR_BYTES = 512, RECENT_EVENTS = 16384, MAX_REQUEUED = 1024 };

/* What the events of one request have in common. */
struct request_key {
    uint64_t major, minor, sector, count;
    uint64_t operation; /* its letter, or 0 for a flush */
};

struct recent_event {
    struct request_key key;
    bool at_device; /* after it */
};

struct blkparse_state {
    bool in_summary;
    struct recent_event recent[RECENT_EVENTS]; /* a ring */
    size_t event_count;
    struct request_key requeued[MAX_REQUEUED]; /* counted, and waiting to be issued again */
    size_t requeued_count;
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
    if (!trace_parse_number(words[SECTOR], SECTOR_BYTES, "sector", &request.offset_bytes, error))
        return false;
    if (!trace_parse_number(words[COUNT], SECTOR_BYTES, "count", &request.length_bytes, error))
        return false;
    return trace_sink_add(sink, words[DEVICE], request, error);
}

static struct request_key key_of(char **words, size_t count)
{
    char *comma = NULL;
    struct request_key key = {.major = strtoull(words[DEVICE], &comma, 10)};
    key.minor = strtoull(comma + 1, NULL, 10);
    if (count <= COUNT || !text_equal(words[PLUS], "+"))
        return key;
    key.count = strtoull(words[COUNT], NULL, 10);
    const char *operation = strpbrk(words[RWBS], "RWD");
    if (key.count > 0 && operation != NULL) {
        key.sector = strtoull(words[SECTOR], NULL, 10);
        key.operation = (unsigned char)*operation;
    }
    return key;
}

static bool is_at_device(const struct blkparse_state *state, const struct request_key *key)
{
    for (size_t age = 1; age <= state->event_count && age <= RECENT_EVENTS; age++) {
        const struct recent_event *event =
            &state->recent[(state->event_count - age) % RECENT_EVENTS];
        if (memcmp(&event->key, key, sizeof *key) == 0)
            return event->at_device;
    }
    return false;
}

static bool take_requeued(struct blkparse_state *state, const struct request_key *key)
{
    for (size_t i = 0; i < state->requeued_count; i++)
        if (memcmp(&state->requeued[i], key, sizeof *key) == 0) {
            state->requeued[i] = state->requeued[--state->requeued_count];
            return true;
        }
    return false;
}

/* Whether this event issues a request for the first time. A driver may also give one back before
 * it was issued. */
static bool follow_request(struct blkparse_state *state, char **words, size_t count)
{
    bool issued = text_equal(words[ACTION], "D");
    bool requeued = text_equal(words[ACTION], "R");
    if (!issued && !requeued && !text_equal(words[ACTION], "C"))
        return false;
    struct request_key key = key_of(words, count);
    if (requeued && state->requeued_count < MAX_REQUEUED && is_at_device(state, &key))
        state->requeued[state->requeued_count++] = key;
    state->recent[state->event_count++ % RECENT_EVENTS] = (struct recent_event){key, issued};
    return issued && !take_requeued(state, &key);
}

static bool parse(void *context, char *line, struct trace_sink *sink, struct error *error)
{
    struct blkparse_state *state = context;
    if (!is_event(line)) {
        state->in_summary |= starts_summary(line);
        if (state->in_summary || is_remark(line) || *text_trim(line) == '\0')
            return true;
        return error_set(error, ERROR_INVALID, "this is neither an event nor a summary");
    }
    state->in_summary = false;
    char *words[WORDS];
    size_t count = trace_split_words(line, words, WORDS);
    if (count <= RWBS)
        return error_set(error, ERROR_INVALID, "the event is cut short");
    bool is_new = trace_sink_wants_fallback(sink) ? text_equal(words[ACTION], "Q")
                                                  : follow_request(state, words, count);
    if (!is_new)
        return true;
    return take_event(words, count, sink, error);
}

const struct trace_format blkparse_format = {"blkparse", recognise, sizeof(struct blkparse_state),
                                             parse};
