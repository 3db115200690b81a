#include "daemon/lab/agents/message.h"

#include <string.h>

#include "proto/text.h"
#include "proto/version.h"

/* A century: beyond any uptime, and far from overflow. */
#define LARGEST_CLOCK_NS (876000 * NS_PER_HOUR)

static bool check_envelope(const json_t *request, const char *only_bench, struct error *error)
{
    int64_t protocol = json_get_integer(request, "protocol");
    const char *bench = json_get_text_or_empty(request, "bench");
    size_t session_bytes = strlen(json_get_text_or_empty(request, "session"));
    if (protocol != AGENT_PROTOCOL_VERSION)
        return error_set(error, ERROR_INVALID,
                         "the agent speaks protocol %lld and this daemon (ssdlab " SSDLAB_VERSION
                         ") speaks %d: upgrade the older of the two",
                         (long long)protocol, AGENT_PROTOCOL_VERSION);
    if (!text_check_name(bench, "a bench's name", error))
        return false;
    if (only_bench != NULL && !text_equal(only_bench, bench))
        return error_set(error, ERROR_FORBIDDEN, "this token is for the bench %s, not for %s",
                         only_bench, bench);
    if (session_bytes == 0 || session_bytes >= sizeof((struct bench_row *)0)->session)
        return error_set(error, ERROR_INVALID, "\"session\" must be a short text");
    if (json_get_count(request, "clock_ns") <= LARGEST_CLOCK_NS)
        return true;
    return error_set(error, ERROR_INVALID, "\"clock_ns\" is not the time since the bench booted");
}

bool message_read(struct lab_context *context, const char *only_bench, const json_t *request,
                  struct message *message, struct error *error)
{
    *message = (struct message){.bench_name = json_get_text(request, "bench"),
                                .clock_ns = json_get_count(request, "clock_ns")};
    if (!check_envelope(request, only_bench, error))
        return false;
    if (!db_find_bench(context->db, message->bench_name, &message->bench, error))
        return false;
    message->from_current_session =
        text_equal(message->bench.session, json_get_text(request, "session"));
    if (message->from_current_session)
        state_bench(context->lab, message->bench.id)->seen_ms = clock_wall_ms();
    size_t index;
    const json_t *job;
    json_array_foreach (json_object_get(request, "jobs"), index, job)
        *ARRAY_APPEND(message->jobs, message->job_count) =
            json_is_object(job) ? json_get_count(job, "job") : (uint64_t)json_integer_value(job);
    return true;
}

struct event message_to_event(const struct message *message, enum event_type type)
{
    return (struct event){.type = type,
                          .bench = message->bench.id,
                          .clock_ns = message->clock_ns,
                          .jobs = message->jobs,
                          .job_count = message->job_count,
                          .new_session = !message->from_current_session};
}

void message_free(struct message *message)
{
    free(message->jobs);
}

const struct scheduled_run *message_find_run(const struct scheduled_bench *bench, uint64_t job)
{
    for (const struct scheduled_drive *drive = bench != NULL ? bench->drives : NULL; drive != NULL;
         drive = drive->next)
        if (job != 0 && drive->runs != NULL && drive->runs->progress.active_job == job)
            return drive->runs;
    return NULL;
}
