#include "agent/pages/pages.h"

#include <errno.h>
#include <sys/param.h>

#include "agent/engine/errand.h"
#include "agent/engine/queue.h"
#include "agent/pages/page.h"
#include "agent/pages/route.h"

struct pass {
    const struct pages_target *target;
    const struct step *step;
    struct control *control;
    const struct sampler *sampler;
    struct queue queue;
    struct route route;
    struct page_maker maker;
    uint64_t lap; /* of the writes that are pending */
    struct damage *damage;
    /* Failed reads that are yet to be tried page by page. No new block is read while there are any,
     * so they are never more than the depth. */
    struct request *suspects;
    size_t suspect_count;
    uint64_t failed_requests;
    bool must_look; /* whether the drive is still there, as a block has failed */
    struct queue_fault first_fault;
};

static struct page page_at(const struct request *request, uint64_t within_bytes, uint64_t seed)
{
    return (struct page){request->offset_bytes + within_bytes,
                         MIN(DAMAGE_PAGE_BYTES, request->length_bytes - within_bytes), seed};
}

static void fill_block(void *context, const struct request *request, char *buffer)
{
    struct pass *pass = context;
    for (uint64_t at = 0; at < request->length_bytes; at += DAMAGE_PAGE_BYTES)
        page_make(&pass->maker, page_at(request, at, pass->step->seed + pass->lap), buffer + at);
}

static void note_page(struct damage *damage, struct page page, enum page_state state)
{
    static const enum damage_kind kinds[] = {[PAGE_STALE] = DAMAGE_STALE,
                                             [PAGE_MISPLACED] = DAMAGE_MISPLACED,
                                             [PAGE_CORRUPT] = DAMAGE_CORRUPT,
                                             [PAGE_DROPPED] = DAMAGE_CORRUPT};
    damage->checked_bytes += page.size;
    if (state == PAGE_DROPPED)
        damage->dropped_bytes += page.size;
    if (state != PAGE_SOUND)
        damage_add(damage, (struct damage_range){page.offset_bytes, page.size, kinds[state]});
}

static void check_block(struct pass *pass, const struct request *request, const char *buffer)
{
    for (uint64_t at = 0; at < request->length_bytes; at += DAMAGE_PAGE_BYTES) {
        uint64_t lap = route_last_lap(pass->step, request->offset_bytes + at);
        struct page page = page_at(request, at, pass->step->seed + lap);
        note_page(pass->damage, page, page_check(&pass->maker, page, buffer + at));
    }
}

static void note_failed_read(struct pass *pass, const struct request *request)
{
    if (request->length_bytes > DAMAGE_PAGE_BYTES) {
        pass->suspects[pass->suspect_count++] = *request;
        return;
    }
    pass->damage->checked_bytes += request->length_bytes;
    damage_add(pass->damage, (struct damage_range){request->offset_bytes, request->length_bytes,
                                                   DAMAGE_UNREADABLE});
}

static void take_block(void *context, const struct request *request, const char *buffer, int result)
{
    struct pass *pass = context;
    if (result == (int)request->length_bytes) {
        if (!request->is_write)
            check_block(pass, request, buffer);
        return;
    }
    if (pass->failed_requests++ == 0)
        pass->first_fault = (struct queue_fault){true, result, *request};
    pass->must_look |= request->length_bytes > DAMAGE_PAGE_BYTES;
    if (!request->is_write)
        note_failed_read(pass, request);
}

static void drain_to(struct pass *pass, unsigned most_pending)
{
    while (pass->queue.pending > most_pending) {
        queue_submit_and_wait_until(&pass->queue, UINT64_MAX);
        queue_reap(&pass->queue, pass->sampler->meters, &pass->sampler->timetable);
    }
}

static struct request next_suspect_page(struct pass *pass)
{
    struct request *suspect = &pass->suspects[pass->suspect_count - 1];
    struct request page = *suspect;
    page.length_bytes = MIN(DAMAGE_PAGE_BYTES, suspect->length_bytes);
    suspect->offset_bytes += page.length_bytes;
    suspect->length_bytes -= page.length_bytes;
    if (suspect->length_bytes == 0)
        pass->suspect_count--;
    return page;
}

static bool next_request(struct pass *pass, struct request *request)
{
    if (pass->suspect_count > 0) {
        *request = next_suspect_page(pass);
        return true;
    }
    struct route_block block;
    if (!route_next(&pass->route, &block))
        return false;
    /* Two writes to one place must not race. */
    if (block.lap != pass->lap)
        drain_to(pass, 0);
    pass->lap = block.lap;
    *request = (struct request){.offset_bytes = block.offset_bytes,
                                .length_bytes = (uint32_t)block.length_bytes,
                                .is_write = pass->step->kind == STEP_WRITE_PAGES};
    return true;
}

/* A file whose own disk is full says nothing about a drive. */
static bool fails_step(const struct pass *pass)
{
    const struct queue_fault *fault = &pass->first_fault;
    if (!fault->happened || !fault->request.is_write)
        return false;
    return !pass->step->pages.survives_errors || fault->result == -ENOSPC;
}

static bool may_go_on(struct pass *pass)
{
    if (control_stopping(pass->control) || pass->queue.fault.happened || fails_step(pass))
        return false;
    bool must_look = pass->must_look;
    pass->must_look = false;
    return !must_look || !pass->target->is_gone(pass->target->context, false);
}

static void go_through(struct pass *pass)
{
    struct queue *queue = &pass->queue;
    struct request request;
    while (may_go_on(pass)) {
        if (next_request(pass, &request)) {
            queue_add(queue, &request);
            drain_to(pass, queue->depth - 1);
        } else if (queue->pending > 0) {
            drain_to(pass, queue->pending - 1);
        } else {
            break;
        }
    }
    drain_to(pass, 0);
}

static bool flush(struct pass *pass, struct error *error)
{
    if (fdatasync(pass->target->descriptor) == 0)
        return true;
    pass->failed_requests++;
    if (pass->step->pages.survives_errors)
        return true;
    error_write_errno(error, errno, "the drive failed a flush");
    return error_blame_drive(error);
}

static bool conclude(struct pass *pass, struct error *error)
{
    if (!queue_explain(&pass->queue.fault, error))
        return false;
    if (fails_step(pass))
        return queue_explain(&pass->first_fault, error);
    if (pass->step->kind == STEP_WRITE_PAGES && !flush(pass, error))
        return false;
    if (pass->failed_requests > 0 && pass->target->is_gone(pass->target->context, true))
        return error_set(error, ERROR_DRIVE_GONE, "its requests failed");
    return true;
}

static bool do_pass(struct errand *errand, void *context, struct error *error)
{
    struct pass *pass = context;
    const struct step_pages *pages = &pass->step->pages;
    /* As for reads alone, so that the queue makes no data of its own. */
    struct step_load shape = {
        .read_percent = 100, .block_bytes = pages->block_bytes, .depth = pages->depth};
    bool done = queue_open(&pass->queue, pass->target->descriptor, &shape, error);
    if (done) {
        pass->queue.handler = (struct queue_handler){fill_block, take_block, pass};
        queue_overlap_transfers(&pass->queue, pass->target->descriptor);
        pass->sampler = errand_start_clock(errand);
        go_through(pass);
        done = conclude(pass, error);
        errand_stop_clock(errand);
    }
    queue_close(&pass->queue);
    return done;
}

bool pages_run(const struct pages_target *target, const struct step *step, struct control *control,
               struct step_report *report, struct error *error)
{
    AUTO_FREE struct damage *damage = damage_new(step->offset_bytes, step->length_bytes);
    AUTO_FREE struct request *suspects = memory_new(step->pages.depth, sizeof *suspects);
    struct pass pass = {.target = target,
                        .step = step,
                        .control = control,
                        .route = {step},
                        .damage = damage,
                        .suspects = suspects};
    page_maker_open(&pass.maker);
    struct errand_order order = {do_pass, NULL, &pass, target->thermometer};
    bool done = errand_run(&order, step, control, report, error);
    if (pass.failed_requests > 0)
        json_set_count(report->facts, "failed_requests", pass.failed_requests);
    if (done && step->kind == STEP_CHECK_PAGES)
        json_object_set_new(report->facts, "damage", damage_to_json(damage));
    return done;
}
