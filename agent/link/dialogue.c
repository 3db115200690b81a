#include "agent/link/dialogue.h"

#include <string.h>

#include "proto/clock.h"
#include "proto/features.h"
#include "proto/log.h"
#include "proto/text.h"
#include "proto/version.h"

enum {
    FIRST_RETRY_MS = 50,
    LONGEST_RETRY_MS = 1000,
    ANSWER_TIMEOUT_S = 30, /* the daemon holds a poll for 20 s */
    /* A poll that brings nothing sooner than this was not held, and must not be made in a loop. */
    SHORTEST_HELD_POLL_MS = 1000,
};

/* One kind of request. */
struct channel {
    struct call call;
    bool is_due;
    uint64_t sent_at_ms, not_before_ms, retry_ms;
};

struct dialogue {
    struct dialogue_settings settings;
    struct transport transport;
    uv_timer_t retry_timer;
    struct channel hello, poll, report;
    bool was_welcomed; /* the daemon has taken a hello of this session */
    bool is_known;     /* and has answered every poll since */
    bool leaving, has_left, cannot_report;
    const struct channel *troubled; /* whose failure was logged last, until it recovers */
    struct error trouble;
};

static void send_what_is_due(struct dialogue *dialogue);

static uint64_t now_ms(const struct dialogue *dialogue)
{
    return uv_now(dialogue->transport.loop);
}

static void retry_later(struct dialogue *dialogue, struct channel *channel)
{
    channel->is_due = true;
    channel->not_before_ms = now_ms(dialogue) + channel->retry_ms;
    channel->retry_ms = channel->retry_ms == 0 ? FIRST_RETRY_MS : 2 * channel->retry_ms;
    if (channel->retry_ms > LONGEST_RETRY_MS)
        channel->retry_ms = LONGEST_RETRY_MS;
}

/* A lasting fault is one line in the log, not one a second. */
static void note_failure(struct dialogue *dialogue, struct channel *channel,
                         const struct error *error)
{
    bool is_news = dialogue->troubled == NULL ||
                   (dialogue->troubled == channel && dialogue->trouble.kind != error->kind);
    if (is_news) {
        log_warning("%s: %s; trying again each second", dialogue->settings.daemon.url,
                    error->message);
        dialogue->troubled = channel;
        dialogue->trouble = *error;
    }
    retry_later(dialogue, channel);
}

static void note_success(struct dialogue *dialogue, const struct channel *channel)
{
    if (dialogue->troubled != channel)
        return;
    dialogue->troubled = NULL;
    log_info("the daemon answers again");
}

static void on_hello_answered(void *context, const json_t *reply, const struct error *error)
{
    struct dialogue *dialogue = context;
    if (dialogue->leaving) {
        dialogue->has_left = true;
    } else if (reply == NULL) {
        note_failure(dialogue, &dialogue->hello, error);
    } else {
        note_success(dialogue, &dialogue->hello);
        if (!dialogue->is_known)
            log_info("bench %s is connected to %s", dialogue->settings.bench_name,
                     dialogue->settings.daemon.url);
        dialogue->was_welcomed = dialogue->is_known = true;
        dialogue->hello.retry_ms = 0;
    }
    send_what_is_due(dialogue);
}

static bool admit_drive(struct dialogue *dialogue, const json_t *order)
{
    struct drive_set *drives = dialogue->settings.bench->real;
    const char *serial = json_get_text_or_empty(order, "serial");
    struct error error;
    if (!drive_set_admit(drives, json_get_text_or_empty(order, "drive"), serial, &error)) {
        log_warning("cannot admit the drive %s: %s", serial, error.message);
        return false;
    }
    drive_set_refresh(drives);
    dialogue->hello.is_due = true;
    return true;
}

/* False if there was nothing new in them. */
static bool follow_orders(struct dialogue *dialogue, const json_t *orders)
{
    struct roster *roster = dialogue->settings.roster;
    bool changed = false;
    size_t i;
    const json_t *order;
    json_array_foreach (json_object_get(orders, "release"), i, order) {
        drive_set_release(dialogue->settings.bench->real, json_get_text_or_empty(order, "drive"));
        changed = true;
    }
    json_array_foreach (json_object_get(orders, "start"), i, order)
        changed |= roster_start(roster, order);
    json_array_foreach (json_object_get(orders, "stop"), i, order)
        changed |= roster_stop(roster, order);
    json_array_foreach (json_object_get(orders, "admit"), i, order)
        changed |= admit_drive(dialogue, order);
    roster_advance(roster);
    return changed;
}

static void on_poll_answered(void *context, const json_t *reply, const struct error *error)
{
    struct dialogue *dialogue = context;
    struct channel *poll = &dialogue->poll;
    if (reply != NULL) {
        note_success(dialogue, poll);
        poll->is_due = true;
        if (follow_orders(dialogue, reply) ||
            now_ms(dialogue) - poll->sent_at_ms >= SHORTEST_HELD_POLL_MS)
            poll->retry_ms = 0;
        else
            retry_later(dialogue, poll);
    } else {
        /* A hello is answered at once, so it shows sooner than a poll that the daemon is back. */
        dialogue->is_known = false;
        dialogue->hello.is_due = true;
        if (error->kind == ERROR_CONFLICT || error->kind == ERROR_UNAVAILABLE)
            retry_later(dialogue, poll);
        else
            note_failure(dialogue, poll, error);
    }
    send_what_is_due(dialogue);
}

static void on_report_answered(void *context, const json_t *reply, const struct error *error)
{
    enum { BACKLOG_BYTES = 32 << 10 };
    struct dialogue *dialogue = context;
    struct roster *roster = dialogue->settings.roster;
    struct channel *report = &dialogue->report;
    dialogue->cannot_report = reply == NULL;
    if (reply == NULL) {
        note_failure(dialogue, report, error);
    } else if (roster_acknowledge(roster, json_object_get(reply, "acks"))) {
        note_success(dialogue, report);
        report->retry_ms = 0;
        report->is_due |=
            roster_waiting_bytes(roster) > BACKLOG_BYTES || report->call.body.size > BACKLOG_BYTES;
    } else {
        retry_later(dialogue, report);
    }
    roster_advance(roster);
    send_what_is_due(dialogue);
}

static json_t *new_request(const struct dialogue *dialogue)
{
    json_t *request = json_object();
    json_set_integer(request, "protocol", AGENT_PROTOCOL_VERSION);
    json_set_text(request, "bench", dialogue->settings.bench_name);
    json_set_text(request, "session", dialogue->settings.session->id);
    json_set_count(request, "clock_ns", clock_boot_ns());
    return request;
}

static void write_hello(struct dialogue *dialogue, struct buffer *body)
{
    const struct dialogue_settings *settings = &dialogue->settings;
    json_auto_t *request = new_request(dialogue);
    json_set_text(request, "instance", settings->session->instance);
    json_set_text(request, "version", SSDLAB_VERSION);
    json_object_set_new(request, "features", features_list());
    json_set_count(request, "slots", settings->slots);
    json_object_set(request, "facts", settings->bench->facts);
    json_object_set_new(request, "jobs", roster_list_ids(settings->roster));
    json_object_set_new(request, "drives", bench_describe_drives(settings->bench));
    json_set_text(request, "trouble", roster_trouble(settings->roster));
    if (dialogue->leaving)
        json_set_flag(request, "leaving", true);
    json_write(body, request);
}

static void write_poll(struct dialogue *dialogue, struct buffer *body)
{
    json_auto_t *request = new_request(dialogue);
    json_object_set_new(request, "jobs", roster_list_states(dialogue->settings.roster));
    json_write(body, request);
}

/* The spool's lines are JSON already, and go in as they are. */
static void write_report(struct dialogue *dialogue, struct buffer *body)
{
    if (roster_waiting_bytes(dialogue->settings.roster) == 0)
        return;
    json_auto_t *request = new_request(dialogue);
    json_write(body, request);
    buffer_truncate(body, body->size - strlen("}"));
    buffer_add_text(body, ",\"records\":[");
    roster_read_records(dialogue->settings.roster, body);
    buffer_add_text(body, "]}");
}

static void on_retry_time(uv_timer_t *timer)
{
    send_what_is_due(timer->data);
}

static void send_if_due(struct dialogue *dialogue, struct channel *channel,
                        void (*write_body)(struct dialogue *, struct buffer *))
{
    if (!channel->is_due || channel->call.busy)
        return;
    if (channel->not_before_ms > now_ms(dialogue)) {
        uv_timer_t *timer = &dialogue->retry_timer;
        uint64_t wait_ms = channel->not_before_ms - now_ms(dialogue);
        if (!uv_is_active((uv_handle_t *)timer) || wait_ms < uv_timer_get_due_in(timer))
            uv_timer_start(timer, on_retry_time, wait_ms, 0);
        return;
    }
    channel->is_due = false;
    channel->sent_at_ms = now_ms(dialogue);
    buffer_truncate(&channel->call.body, 0);
    write_body(dialogue, &channel->call.body);
    if (channel->call.body.size > 0)
        transport_send(&dialogue->transport, &channel->call);
}

static void send_what_is_due(struct dialogue *dialogue)
{
    send_if_due(dialogue, &dialogue->hello, write_hello);
    if (dialogue->is_known)
        send_if_due(dialogue, &dialogue->poll, write_poll);
    /* An interrupted job is reported after the hello or the goodbye. Otherwise the daemon would
     * release its next attempt to a session that is over, and that attempt would be lost too. */
    if (dialogue->was_welcomed && dialogue->leaving == dialogue->has_left)
        send_if_due(dialogue, &dialogue->report, write_report);
}

struct dialogue *dialogue_open(uv_loop_t *loop, const struct dialogue_settings *settings)
{
    struct dialogue *dialogue = memory_new(1, sizeof *dialogue);
    *dialogue = (struct dialogue){
        .settings = *settings,
        .hello = {{"/api/v1/agent/hello", ANSWER_TIMEOUT_S, on_hello_answered, dialogue}, true},
        .poll = {{"/api/v1/agent/poll", ANSWER_TIMEOUT_S, on_poll_answered, dialogue}, true},
        .report = {{"/api/v1/agent/report", ANSWER_TIMEOUT_S, on_report_answered, dialogue}, true},
    };
    transport_open(&dialogue->transport, loop, settings->daemon);
    uv_timer_init(loop, &dialogue->retry_timer);
    dialogue->retry_timer.data = dialogue;
    send_what_is_due(dialogue);
    return dialogue;
}

void dialogue_close(struct dialogue *dialogue)
{
    uv_close((uv_handle_t *)&dialogue->retry_timer, NULL);
    transport_free_call(&dialogue->transport, &dialogue->hello.call);
    transport_free_call(&dialogue->transport, &dialogue->poll.call);
    transport_free_call(&dialogue->transport, &dialogue->report.call);
    transport_close(&dialogue->transport);
    uv_run(dialogue->transport.loop, UV_RUN_NOWAIT); /* lets go of the handles */
    free(dialogue);
}

void dialogue_say_hello(struct dialogue *dialogue)
{
    dialogue->hello.is_due |= !dialogue->leaving;
    send_what_is_due(dialogue);
}

void dialogue_report(struct dialogue *dialogue)
{
    dialogue->report.is_due = true;
    send_what_is_due(dialogue);
}

void dialogue_say_goodbye(struct dialogue *dialogue)
{
    transport_cancel(&dialogue->transport, &dialogue->poll.call);
    transport_cancel(&dialogue->transport, &dialogue->hello.call);
    dialogue->poll.is_due = false;
    dialogue->leaving = true;
    dialogue->has_left = !dialogue->is_known;
    dialogue->hello.is_due = dialogue->is_known;
    dialogue->hello.not_before_ms = 0;
    send_what_is_due(dialogue);
}

bool dialogue_is_over(const struct dialogue *dialogue)
{
    return dialogue->has_left && (roster_waiting_bytes(dialogue->settings.roster) == 0 ||
                                  dialogue->cannot_report || !dialogue->was_welcomed);
}
