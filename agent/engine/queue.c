#include "agent/engine/queue.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <linux/magic.h>
#include <sys/stat.h>
#include <sys/vfs.h>

#include "proto/clock.h"

/* From what costs least to what the oldest kernels know. */
static const unsigned ring_flags[] = {
    IORING_SETUP_SINGLE_ISSUER | IORING_SETUP_DEFER_TASKRUN | IORING_SETUP_TASKRUN_FLAG,
    IORING_SETUP_COOP_TASKRUN | IORING_SETUP_TASKRUN_FLAG,
    0,
};

static bool open_ring(struct queue *queue, struct error *error)
{
    int result = -EINVAL;
    for (size_t i = 0; i < COUNT_OF(ring_flags) && result == -EINVAL; i++)
        result = io_uring_queue_init(queue->depth, &queue->ring, ring_flags[i]);
    if (result == -EPERM || result == -ENOSYS)
        return error_set(error, ERROR_SYSTEM,
                         "io_uring is disabled on this bench: see the sysctl "
                         "kernel.io_uring_disabled, or the container's seccomp profile");
    queue->has_ring = result == 0;
    if (queue->has_ring)
        return true;
    return error_from_errno(error, -result, "cannot set up io_uring");
}

static bool is_file_in_ram(int descriptor)
{
    struct stat file;
    struct statfs home;
    if (fstat(descriptor, &file) != 0 || !S_ISREG(file.st_mode))
        return false;
    return fstatfs(descriptor, &home) == 0 && home.f_type == TMPFS_MAGIC;
}

/* A file in RAM never makes a request wait, but does not tell io_uring so, which would hand each
 * to a kernel thread. Marked as not blocking, it is served in the submitting call, as a drive is.
 */
static void avoid_kernel_threads(int descriptor)
{
    if (is_file_in_ram(descriptor))
        fcntl(descriptor, F_SETFL, fcntl(descriptor, F_GETFL) | O_NONBLOCK);
}

/* Otherwise the kernel reads its clock for each read. Only an owner or root may ask. */
static void avoid_access_times(int descriptor)
{
    fcntl(descriptor, F_SETFL, fcntl(descriptor, F_GETFL) | O_NOATIME);
}

bool queue_open(struct queue *queue, int descriptor, const struct step_load *load,
                struct error *error)
{
    *queue = (struct queue){.depth = (unsigned)load->depth};
    if (!pool_open(&queue->pool, load, error))
        return false;
    if (!open_ring(queue, error))
        return false;
    queue->slots = memory_new(queue->depth, sizeof *queue->slots);
    queue->order = memory_new(queue->depth, sizeof *queue->order);
    for (unsigned i = 0; i < queue->depth; i++)
        queue->order[i] = &queue->slots[i];

    avoid_kernel_threads(descriptor);
    avoid_access_times(descriptor);
    /* Each only saves time, and may be refused: buffers count against the locked-memory limit. */
    struct iovec all = {queue->pool.memory, queue->pool.memory_bytes};
    queue->buffers_registered = io_uring_register_buffers(&queue->ring, &all, 1) == 0;
    queue->file_registered = io_uring_register_files(&queue->ring, &descriptor, 1) == 0;
    queue->file = queue->file_registered ? 0 : descriptor;
    queue->entry_flags = queue->file_registered ? IOSQE_FIXED_FILE : 0;
    io_uring_register_ring_fd(&queue->ring);
    return true;
}

void queue_overlap_transfers(struct queue *queue, int descriptor)
{
    if (is_file_in_ram(descriptor))
        queue->entry_flags |= IOSQE_ASYNC;
}

void queue_close(struct queue *queue)
{
    /* The kernel takes a ring down in the background, and would keep the drive claimed and the
     * memory locked for that long. */
    if (queue->file_registered)
        io_uring_unregister_files(&queue->ring);
    if (queue->buffers_registered)
        io_uring_unregister_buffers(&queue->ring);
    if (queue->has_ring)
        io_uring_queue_exit(&queue->ring);
    pool_close(&queue->pool);
    free(queue->slots);
    free(queue->order);
}

static int opcode_for(const struct queue *queue, bool is_write)
{
    if (queue->buffers_registered)
        return is_write ? IORING_OP_WRITE_FIXED : IORING_OP_READ_FIXED;
    return is_write ? IORING_OP_WRITE : IORING_OP_READ;
}

void queue_add(struct queue *queue, const struct request *request)
{
    struct queue_slot *slot = queue->order[queue->depth - ++queue->pending];
    queue->unsent++;
    slot->request = *request;
    bool needs_fresh_data = request->is_write && queue->handler.fill == NULL;
    slot->buffer = pool_take(&queue->pool, request->length_bytes, needs_fresh_data);
    char *data = slot->buffer.data;
    if (request->is_write && !needs_fresh_data)
        queue->handler.fill(queue->handler.context, request, data);
    if (request->is_write && queue->stamps != NULL)
        stamps_put(queue->stamps, data, request->offset_bytes, request->length_bytes);
    struct io_uring_sqe *entry = io_uring_get_sqe(&queue->ring);
    io_uring_prep_rw(opcode_for(queue, request->is_write), entry, queue->file, data,
                     request->length_bytes, request->offset_bytes);
    io_uring_sqe_set_flags(entry, queue->entry_flags);
    io_uring_sqe_set_data(entry, slot);
}

static void note_fault(struct queue *queue, int result, struct request request)
{
    if (!queue->fault.happened)
        queue->fault = (struct queue_fault){true, result, request};
}

/* Whatever the kernel did not take stays in the ring, and goes with the next call. */
static void check_entry(struct queue *queue, int result)
{
    if (result >= 0 || result == -ETIME || result == -EINTR || result == -EAGAIN ||
        result == -EBUSY)
        return;
    note_fault(queue, result, (struct request){0});
    /* The ring is of no more use, but the kernel keeps the pages that the drive may still touch. */
    queue->pending = 0;
}

static void enter(struct queue *queue, unsigned completions)
{
    check_entry(queue, io_uring_submit_and_wait(&queue->ring, completions));
}

static bool has_completions(const struct queue *queue)
{
    return io_uring_cq_ready(&queue->ring) > 0 ||
           (IO_URING_READ_ONCE(*queue->ring.sq.kflags) & IORING_SQ_TASKRUN) != 0;
}

static void time_unsent(struct queue *queue)
{
    uint64_t now_ns = clock_boot_ns();
    for (; queue->unsent > 0; queue->unsent--)
        queue->order[queue->depth - queue->pending + queue->unsent - 1]->submitted_ns = now_ns;
}

/* While the drive works on what is handed over here. */
static void make_data_ahead(struct queue *queue, uint64_t until_ns)
{
    if (!pool_is_low(&queue->pool))
        return;
    enter(queue, 0);
    /* A completion that waited for this would seem slower than it was. */
    while (pool_is_low(&queue->pool) && !has_completions(queue) &&
           (until_ns == UINT64_MAX || clock_boot_ns() < until_ns))
        pool_restock(&queue->pool);
}

static bool needs_no_wait(const struct queue *queue)
{
    return io_uring_sq_ready(&queue->ring) == 0 && io_uring_cq_ready(&queue->ring) > 0;
}

void queue_submit_and_wait(struct queue *queue)
{
    time_unsent(queue);
    make_data_ahead(queue, UINT64_MAX);
    if (queue->pending > 0 && !needs_no_wait(queue))
        enter(queue, 1);
}

void queue_submit_and_wait_until(struct queue *queue, uint64_t boot_ns)
{
    if (boot_ns == UINT64_MAX) {
        queue_submit_and_wait(queue);
        return;
    }
    time_unsent(queue);
    make_data_ahead(queue, boot_ns);
    if (needs_no_wait(queue))
        return;
    uint64_t now_ns = clock_boot_ns();
    uint64_t left_ns = boot_ns > now_ns ? boot_ns - now_ns : 0;
    struct __kernel_timespec left = {(int64_t)(left_ns / NS_PER_S), (int64_t)(left_ns % NS_PER_S)};
    struct io_uring_cqe *first = NULL;
    check_entry(queue, io_uring_submit_and_wait_timeout(&queue->ring, &first, 1, &left, NULL));
}

static void count_request(struct queue *queue, const struct queue_slot *slot, struct tally *tally,
                          uint64_t now_ns)
{
    const struct request *request = &slot->request;
    tally_add(tally, request->is_write, request->length_bytes, now_ns - slot->submitted_ns);
    if (queue->response != NULL)
        histogram_add(queue->response, now_ns - request->due_ns, 1);
    if (!request->is_write && queue->stamps != NULL)
        stamps_check(queue->stamps, slot->buffer.data, request->offset_bytes, request->length_bytes,
                     &queue->checks);
}

uint64_t queue_reap(struct queue *queue, struct meter *meter, const struct timetable *timetable)
{
    /* Counted before the clock is read, so that none is later than the time that it is given. */
    unsigned ready = queue->pending > 0 ? io_uring_cq_ready(&queue->ring) : 0;
    /* A visit to the meter is the sign that the drive does not hang. */
    if (ready == 0 && queue->pending > 0)
        return clock_boot_ns();
    uint64_t now_ns;
    struct tally *tally = meter_enter(meter, timetable, &now_ns);
    const struct io_uring_cq *completed = &queue->ring.cq;
    for (unsigned i = 0; i < ready; i++) {
        const struct io_uring_cqe *entry =
            &completed->cqes[(*completed->khead + i) & completed->ring_mask];
        struct queue_slot *slot = io_uring_cqe_get_data(entry);
        if (entry->res == (int)slot->request.length_bytes)
            count_request(queue, slot, tally, now_ns);
        else if (queue->handler.take == NULL)
            note_fault(queue, entry->res, slot->request);
        if (queue->handler.take != NULL)
            queue->handler.take(queue->handler.context, &slot->request, slot->buffer.data,
                                entry->res);
        pool_give_back(&queue->pool, slot->buffer);
        queue->order[queue->depth - queue->pending--] = slot;
    }
    meter_leave(meter);
    io_uring_cq_advance(&queue->ring, ready);
    return now_ns;
}

bool queue_explain(const struct queue_fault *fault, struct error *error)
{
    const struct request *request = &fault->request;
    const char *action = request->is_write ? "write" : "read";
    if (!fault->happened)
        return true;
    if (request->length_bytes == 0)
        return error_from_errno(error, -fault->result, "io_uring failed");
    if (fault->result < 0) {
        error_write_errno(error, -fault->result,
                          "the drive failed a %s of %" PRIu32 " bytes at offset %" PRIu64, action,
                          request->length_bytes, request->offset_bytes);
        return error_blame_drive(error);
    }
    return error_set(error, ERROR_DRIVE,
                     "the drive cut a %s short at offset %" PRIu64 ": %d of %" PRIu32 " bytes",
                     action, request->offset_bytes, fault->result, request->length_bytes);
}
