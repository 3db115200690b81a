#include "daemon/http/exchange.h"

#include <malloc.h>
#include <poll.h>
#include <pthread.h>
#include <string.h>
#include <uv.h>

#include "daemon/http/body.h"
#include "daemon/http/conditions.h"
#include "daemon/http/events.h"
#include "daemon/http/keyring.h"
#include "daemon/http/outbox.h"
#include "daemon/http/response.h"
#include "daemon/http/turnstile.h"
#include "daemon/lab/admin/audit.h"
#include "proto/clock.h"
#include "proto/log.h"
#include "proto/units.h"

/* No reply can be sent in mid-upload, so the rest of a failed one is read: this much beyond its
 * route's limit at most. */
#define DISCARD_MAX_BYTES (64 * MIB)
#define KEPT_MEMORY_BYTES (80 * MIB)
/* An agent that keeps up sends less, and so never waits behind those that empty their spools. */
#define LARGE_BODY_BYTES (16 * KIB)
#define FAULT_LOG_INTERVAL_NS (10 * NS_PER_S)

enum { MOST_HEAVY_CALLS = 32, STREAM_BLOCK_BYTES = 32 << 10 };

enum phase { PHASE_RECEIVING, PHASE_READING, PHASE_WRITING, PHASE_ANSWERING, PHASE_STREAMING };

struct exchange {
    struct lab_task task; /* first, so that a task is its exchange */
    struct exchange_desk *desk;
    struct exchange *next;
    struct MHD_Connection *connection;
    const struct route *route; /* NULL if it was not admitted */
    struct negotiation negotiation;
    struct body body;
    struct ticket ticket;
    struct call call;
    struct pieces pieces;
    struct outbox_share share;
    enum phase phase;
    enum lane lane; /* of its read */
    bool is_head, has_written, cut_short, encoded, failed;
    struct problem problem;
    uint64_t received_bytes;
    uint64_t removals; /* the keyring's count when it was admitted */
};

struct exchange_desk {
    struct service *service;
    void (*wake)(void *owner);
    void *owner;
    bool closed;
    struct turnstile turnstile;
    struct outbox outbox;
    uint64_t next_outage_log_ns;
    pthread_mutex_t lock; /* for the list */
    struct exchange *first, **end;
};

struct exchange_desk *exchange_desk_new(struct service *service, void (*wake)(void *), void *owner)
{
    struct exchange_desk *desk = memory_new(1, sizeof *desk);
    *desk = (struct exchange_desk){
        .service = service, .wake = wake, .owner = owner, .end = &desk->first};
    pthread_mutex_init(&desk->lock, NULL);
    return desk;
}

void exchange_desk_close(struct exchange_desk *desk)
{
    desk->closed = true;
    turnstile_open(&desk->turnstile);
}

void exchange_desk_free(struct exchange_desk *desk)
{
    pthread_mutex_destroy(&desk->lock);
    free(desk);
}

static bool run_read(struct lab_task *task, struct lab_context *lab, struct error *error)
{
    struct exchange *exchange = (struct exchange *)task;
    if (!exchange->route->read(&exchange->call, lab, error))
        return false;
    conditions_note_version(exchange->route, &exchange->call);
    return true;
}

/* The path up to its parameter: "/runs/7" of "/runs/7/cancel". */
static char *subject_of(const struct exchange *exchange)
{
    const char *path = exchange->call.path + strlen(API_PREFIX);
    const char *parameter_end = strrchr(exchange->route->path, '}');
    size_t verb_bytes = parameter_end != NULL ? strlen(parameter_end + 1) : 0;
    return text_repair_utf8(path, strlen(path) - verb_bytes);
}

static bool run_write(struct lab_task *task, struct lab_context *lab, struct error *error)
{
    struct exchange *exchange = (struct exchange *)task;
    struct call *call = &exchange->call;
    /* A long write comes back for further turns, by when it may itself have changed the thing. */
    if (!exchange->has_written && !conditions_check(exchange->route, call, lab, error))
        return false;
    exchange->has_written = true;
    if (!exchange->route->write(call, lab, error))
        return false;
    conditions_note_version(exchange->route, call);
    if (exchange->route->audit == NULL || call->changed_nothing || lab_goes_on(lab))
        return true;
    AUTO_FREE char *subject = subject_of(exchange);
    struct audit_entry entry = {.actor = call->caller.name,
                                .action = exchange->route->audit,
                                .subject = subject,
                                .detail =
                                    call->audit_detail != NULL ? call->audit_detail : call->json};
    return lab_add_audit(lab, &entry, error);
}

/* A read that finds nothing to change, as in a dry run, spares the writer. */
static bool will_write(const struct exchange *exchange)
{
    return exchange->route->write != NULL && !exchange->call.changed_nothing;
}

static void encode(struct exchange *exchange)
{
    if (!exchange->encoded)
        response_encode(&exchange->call, &exchange->negotiation);
    exchange->encoded = true;
}

/* A reader encodes its own reply, which may be large. The reply to a change is never refused. */
static void prepare_reply(struct exchange *exchange)
{
    struct exchange_desk *desk = exchange->desk;
    struct lab_task *task = &exchange->task;
    encode(exchange);
    task->ok = outbox_admit(&desk->outbox, &exchange->call, desk->service->data_folder,
                            &exchange->share, &task->error);
}

/* The allocator would keep all that heavy reads have freed, on each of their threads. A little is
 * worth keeping: fresh pages cost a comparison a quarter of its time. */
static void release_spare_memory(void)
{
    size_t resident_bytes = 0;
    if (uv_resident_set_memory(&resident_bytes) != 0 || resident_bytes > KEPT_MEMORY_BYTES)
        malloc_trim(0);
}

/* On one of the lab's threads. */
static void hand_back(struct lab_task *task)
{
    struct exchange *exchange = (struct exchange *)task;
    struct exchange_desk *desk = exchange->desk;
    bool has_read = task->ok && exchange->phase == PHASE_READING;
    if (has_read && !will_write(exchange) && exchange->route->finish == NULL)
        prepare_reply(exchange);
    if (has_read && exchange->lane != LANE_LIGHT)
        release_spare_memory();
    exchange->next = NULL;
    pthread_mutex_lock(&desk->lock);
    *desk->end = exchange;
    desk->end = &exchange->next;
    pthread_mutex_unlock(&desk->lock);
    desk->wake(desk->owner);
}

static bool is_still_allowed(struct exchange *exchange)
{
    const struct keyring *keyring = exchange->desk->service->keyring;
    int64_t token = exchange->call.caller.token;
    if (token == 0 || exchange->removals == keyring_count_removals(keyring) ||
        keyring_has(keyring, token))
        return true;
    exchange->problem.status = 401;
    return error_set(&exchange->problem.error, ERROR_FORBIDDEN, "the token has been revoked");
}

/* Converting an upload takes a while, in which its sender may call it off. */
static bool is_upload_withdrawn(const struct exchange *exchange)
{
    if (exchange->route->body != BODY_UPLOAD || exchange->phase != PHASE_READING)
        return false;
    const union MHD_ConnectionInfo *info =
        MHD_get_connection_info(exchange->connection, MHD_CONNECTION_INFO_CONNECTION_FD);
    struct pollfd peer = {.fd = info->connect_fd, .events = POLLRDHUP};
    return poll(&peer, 1, 0) > 0;
}

static bool may_begin_stage(struct exchange *exchange)
{
    if (exchange->desk->closed)
        return error_set(&exchange->problem.error, ERROR_UNAVAILABLE, "the daemon is stopping");
    if (is_upload_withdrawn(exchange))
        return error_set(&exchange->problem.error, ERROR_MALFORMED,
                         "the sender hung up, so nothing was stored");
    return is_still_allowed(exchange);
}

static bool enter_lane(struct exchange *exchange, enum lane lane)
{
    if (lane == LANE_LIGHT)
        return true;
    uint64_t *calls = &exchange->desk->service->traffic.in_lane[lane];
    if (*calls >= MOST_HEAVY_CALLS)
        return error_set(&exchange->problem.error, ERROR_UNAVAILABLE,
                         "%d heavy requests are under way, which is the limit", MOST_HEAVY_CALLS);
    (*calls)++;
    exchange->lane = lane;
    return true;
}

/* Gives the exchange to the lab for its next stage. False if none is left, or it has failed. */
static bool begin_next_stage(struct exchange *exchange)
{
    const struct route *route = exchange->route;
    struct service *service = exchange->desk->service;
    bool reads = exchange->phase < PHASE_READING && route->read != NULL;
    bool writes = exchange->phase < PHASE_WRITING && will_write(exchange);
    if (exchange->failed || (!reads && !writes))
        return false;
    enum lane lane = reads ? route_find_lane(route, &exchange->call) : LANE_LIGHT;
    exchange->failed = !may_begin_stage(exchange) || !enter_lane(exchange, lane);
    if (exchange->failed)
        return false;
    if (exchange->phase == PHASE_RECEIVING)
        MHD_suspend_connection(exchange->connection);
    exchange->phase = reads ? PHASE_READING : PHASE_WRITING;
    exchange->task = (struct lab_task){.run = reads ? run_read : run_write, .done = hand_back};
    exchange->task.uses_reserve = route->uses_reserve || text_equal(route->method, "DELETE");
    service->traffic.working++;
    if (reads)
        lab_read(service->lab, lane, &exchange->task);
    else
        lab_write(service->lab, &exchange->task);
    return true;
}

/* This runs even if the client has gone, since memory must follow what was committed. */
static void finish(struct exchange *exchange)
{
    const struct route *route = exchange->route;
    struct call *call = &exchange->call;
    bool committed = exchange->phase == PHASE_WRITING;
    exchange->phase = PHASE_ANSWERING;
    if (exchange->lane != LANE_LIGHT)
        exchange->desk->service->traffic.in_lane[exchange->lane]--;
    if (exchange->failed)
        return;
    if (route->audit != NULL && !call->changed_nothing)
        log_info("%s %s by %s", route->audit, call->path, call->caller.name);
    /* A poll may have waited long, and must not hand a job to a token revoked meanwhile. */
    if (!committed || route->role == ROLE_AGENT)
        exchange->failed = !is_still_allowed(exchange);
    if (!exchange->failed && route->finish != NULL)
        exchange->failed = !route->finish(call, &exchange->problem.error);
}

void exchange_desk_collect(struct exchange_desk *desk)
{
    pthread_mutex_lock(&desk->lock);
    struct exchange *next = TAKE(desk->first);
    desk->end = &desk->first;
    pthread_mutex_unlock(&desk->lock);
    while (next != NULL) {
        struct exchange *exchange = next;
        next = exchange->next;
        desk->service->traffic.working--;
        exchange->failed = !exchange->task.ok;
        if (exchange->failed)
            exchange->problem.error = exchange->task.error;
        if (begin_next_stage(exchange))
            continue;
        if (exchange->phase != PHASE_STREAMING)
            finish(exchange);
        MHD_resume_connection(exchange->connection);
    }
}

/* An outage, such as a full disk, is met by every agent each second. */
static void log_fault(struct exchange *exchange)
{
    struct exchange_desk *desk = exchange->desk;
    unsigned status = exchange->call.reply.status;
    uint64_t now_ns = clock_boot_ns();
    if (status < 500 || desk->closed || (status == 503 && now_ns < desk->next_outage_log_ns))
        return;
    if (status == 503)
        desk->next_outage_log_ns = now_ns + FAULT_LOG_INTERVAL_NS;
    log_error("%s answered %u: %s", exchange->call.path, status, exchange->problem.error.message);
}

static bool run_piece(struct lab_task *task, struct lab_context *lab, struct error *error)
{
    struct exchange *exchange = (struct exchange *)task;
    return pieces_fill(&exchange->pieces, &exchange->call.reply.source, lab, error);
}

static ssize_t send_piece(void *context, uint64_t position, char *out, size_t room)
{
    struct exchange *exchange = context;
    struct service *service = exchange->desk->service;
    if (exchange->failed || !may_begin_stage(exchange)) {
        log_warning("%s was cut off: %s", exchange->call.path, exchange->problem.error.message);
        return MHD_CONTENT_READER_END_WITH_ERROR;
    }
    size_t size = pieces_take(&exchange->pieces, out, room);
    if (size > 0)
        return (ssize_t)size;
    if (exchange->pieces.ended)
        return MHD_CONTENT_READER_END_OF_STREAM;
    MHD_suspend_connection(exchange->connection);
    exchange->task = (struct lab_task){.run = run_piece, .done = hand_back};
    service->traffic.working++;
    lab_read(service->lab, LANE_LIGHT, &exchange->task);
    return 0;
}

static struct MHD_Response *make_response(struct exchange *exchange)
{
    struct call *call = &exchange->call;
    if (call->reply.is_event_stream && !exchange->is_head)
        return events_subscribe(call->service->events, exchange->connection, call->caller.token);
    if (call->reply.source.next == NULL)
        return response_make(&call->reply);
    exchange->phase = PHASE_STREAMING;
    response_encode_stream(call, &exchange->negotiation, &exchange->pieces);
    return MHD_create_response_from_callback(MHD_SIZE_UNKNOWN, STREAM_BLOCK_BYTES, send_piece,
                                             exchange, NULL);
}

static enum MHD_Result answer(struct exchange *exchange)
{
    struct service *service = exchange->desk->service;
    struct call *call = &exchange->call;
    if (exchange->failed) {
        if (call->reply.status >= 400)
            exchange->problem.status = call->reply.status;
        if (exchange->route != NULL)
            reply_clear(&call->reply);
        response_set_problem(call, &exchange->problem);
        exchange->encoded = false;
        log_fault(exchange);
    }
    encode(exchange);
    service->traffic.replies[call->reply.status / 100]++;
    return response_send(exchange->connection, &call->reply, make_response(exchange));
}

struct exchange *exchange_begin(struct exchange_desk *desk, struct MHD_Connection *connection,
                                const char *method, const char *path)
{
    struct exchange *exchange = memory_new(1, sizeof *exchange);
    exchange->desk = desk;
    exchange->connection = connection;
    exchange->negotiation = response_negotiate(connection, method);
    exchange->is_head = text_equal(method, "HEAD");
    exchange->removals = keyring_count_removals(desk->service->keyring);
    call_init(&exchange->call, desk->service);
    exchange->call.path = memory_copy_text(path);
    exchange->route = admission_check(connection, method, &exchange->call, &exchange->problem);
    if (exchange->route == NULL) {
        exchange->failed = true;
        exchange->phase = PHASE_ANSWERING;
        exchange->cut_short = admission_expects_body(connection);
    }
    return exchange;
}

bool exchange_is_trusted(const struct exchange *exchange)
{
    return exchange->route != NULL && exchange->call.caller.token != 0;
}

bool exchange_is_cut_short(const struct exchange *exchange)
{
    return exchange->cut_short;
}

static bool receive(struct exchange *exchange, const char *data, size_t size)
{
    struct service *service = exchange->desk->service;
    service->traffic.received_bytes += size;
    exchange->received_bytes += size;
    if (!exchange->failed && !body_add(&exchange->body, exchange->route, service->data_folder, data,
                                       size, &exchange->problem.error)) {
        exchange->failed = true;
        body_free(&exchange->body);
    }
    if (!exchange->failed && exchange->route->role == ROLE_AGENT &&
        exchange->received_bytes > LARGE_BODY_BYTES)
        turnstile_enter(&exchange->desk->turnstile, &exchange->ticket, exchange->connection);
    return exchange->received_bytes <= route_body_limit(exchange->route) + DISCARD_MAX_BYTES;
}

enum MHD_Result exchange_continue(struct exchange *exchange, const char *data, size_t size)
{
    if (size > 0)
        return exchange->phase == PHASE_RECEIVING && receive(exchange, data, size) ? MHD_YES
                                                                                   : MHD_NO;
    if (exchange->phase == PHASE_RECEIVING) {
        exchange->failed =
            exchange->failed ||
            !body_lend(&exchange->body, exchange->route, &exchange->call, &exchange->problem.error);
        if (begin_next_stage(exchange))
            return MHD_YES;
        finish(exchange);
    }
    return exchange->phase == PHASE_ANSWERING ? answer(exchange) : MHD_YES;
}

void exchange_free(struct exchange *exchange)
{
    turnstile_leave(&exchange->desk->turnstile, &exchange->ticket);
    outbox_release(&exchange->share);
    pieces_free(&exchange->pieces);
    call_free(&exchange->call);
    body_free(&exchange->body);
    free(exchange);
}
