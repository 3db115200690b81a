/* fio's iolog. Version 2 has `FILE ACTION [OFFSET LENGTH]` and pauses as `wait` lines; version 3
 * puts microseconds first. */
#include <string.h>

#include "daemon/trace/format.h"
#include "proto/text.h"

enum { NS_PER_US = 1000, MOST_WORDS = 5 };

struct fio_state {
    int version;
    uint64_t time_ns;
    uint64_t appended_ns; /* where the present log starts, for fio appends to an existing file */
};

static bool recognise(const char *line)
{
    return text_starts_with(line, "fio version ");
}

static bool take_header(struct fio_state *state, char **words, size_t count, struct error *error)
{
    if (count != 4 || !text_equal(words[3], "iolog") ||
        !(text_equal(words[2], "2") || text_equal(words[2], "3")))
        return error_set(error, ERROR_INVALID, "only versions 2 and 3 of fio's iolog are known");
    state->version = words[2][0] - '0';
    state->appended_ns = state->time_ns;
    return true;
}

static bool take_wait(struct fio_state *state, const char *text, struct error *error)
{
    uint64_t wait_ns = 0;
    if (!trace_parse_number(text, NS_PER_US, "wait", &wait_ns, error))
        return false;
    if (__builtin_add_overflow(state->time_ns, wait_ns, &state->time_ns))
        return error_set(error, ERROR_INVALID, "the waits add up to centuries");
    return true;
}

static bool take_action(struct fio_state *state, char **words, size_t count,
                        struct trace_sink *sink, struct error *error)
{
    static const char *const actions[] = {"read", "write", "trim", "sync", "datasync", NULL};
    static const char *const file_actions[] = {"add", "open", "close", NULL};
    if (count == 2 && text_find_word(file_actions, words[1]) >= 0)
        return true;
    if (count < 2 || count > 4)
        return error_set(error, ERROR_INVALID, "expected %sFILE ACTION OFFSET LENGTH",
                         state->version == 3 ? "TIME " : "");
    if (state->version == 2 && count > 2 && text_equal(words[1], "wait"))
        return take_wait(state, words[2], error);
    int action = text_find_word(actions, words[1]);
    if (action < 0)
        return error_set(error, ERROR_INVALID, "\"%.40s\" is not an action of an iolog", words[1]);
    struct trace_request request = {action < TRACE_FLUSH ? action : TRACE_FLUSH, state->time_ns};
    if (request.operation == TRACE_FLUSH)
        return trace_sink_add(sink, words[0], request, error);
    if (count != 4)
        return error_set(error, ERROR_INVALID, "a %s needs an offset and a length", words[1]);
    if (!trace_parse_number(words[2], 1, "offset", &request.offset_bytes, error))
        return false;
    if (!trace_parse_number(words[3], 1, "length", &request.length_bytes, error))
        return false;
    if (request.length_bytes == 0)
        return error_set(error, ERROR_INVALID, "the length is 0");
    return trace_sink_add(sink, words[0], request, error);
}

static bool parse(void *context, char *line, struct trace_sink *sink, struct error *error)
{
    struct fio_state *state = context;
    char *words[MOST_WORDS];
    size_t count = trace_split_words(line, words, MOST_WORDS);
    if (count == 0)
        return true;
    if (count > 1 && text_equal(words[0], "fio") && text_equal(words[1], "version"))
        return take_header(state, words, count, error);
    if (state->version == 2)
        return take_action(state, words, count, sink, error);
    if (!trace_parse_number(words[0], NS_PER_US, "time", &state->time_ns, error))
        return false;
    state->time_ns += state->appended_ns;
    return take_action(state, words + 1, count - 1, sink, error);
}

const struct trace_format fio_format = {"fio-iolog", recognise, sizeof(struct fio_state), parse};
