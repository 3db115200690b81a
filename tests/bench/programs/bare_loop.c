/* The least that a load can cost: io_uring with fresh data, and no latencies, samples or checks of
 * range. It takes only a regular file or a loop device, overwrites it, and prints its requests a
 * second and its processor time for each. */
#include <err.h>
#include <fcntl.h>
#include <liburing.h>
#include <linux/major.h>
#include <sodium.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>

#include "agent/engine/fresh_data.h"
#include "proto/clock.h"
#include "proto/text.h"

enum { HUGE_PAGE_BYTES = 2 << 20 };

struct loop {
    struct io_uring ring;
    struct fresh_data data;
    char *buffers;
    bool random, writes;
    unsigned block_bytes, depth;
    uint64_t blocks, position;
};

static void add_request(struct loop *loop, uint64_t slot)
{
    char *buffer = loop->buffers + slot * loop->block_bytes;
    loop->position = loop->random ? loop->position * 6364136223846793005U + 1 : loop->position + 1;
    uint64_t block = (loop->random ? loop->position >> 32 : loop->position) % loop->blocks;
    if (loop->writes)
        fresh_data_fill(&loop->data, buffer, loop->block_bytes);
    struct io_uring_sqe *entry = io_uring_get_sqe(&loop->ring);
    io_uring_prep_rw(loop->writes ? IORING_OP_WRITE_FIXED : IORING_OP_READ_FIXED, entry, 0, buffer,
                     loop->block_bytes, block * loop->block_bytes);
    io_uring_sqe_set_flags(entry, IOSQE_FIXED_FILE);
    io_uring_sqe_set_data64(entry, slot);
}

static int open_target(const char *path)
{
    struct stat facts;
    if (stat(path, &facts) != 0)
        err(1, "%s", path);
    bool is_loop_device = S_ISBLK(facts.st_mode) && major(facts.st_rdev) == LOOP_MAJOR;
    if (!S_ISREG(facts.st_mode) && !is_loop_device)
        errx(1, "%s is neither a regular file nor a loop device", path);
    /* O_NONBLOCK, as in the agent, spares a file in RAM the kernel's worker threads. */
    int file = open(path, O_RDWR | O_DIRECT | (is_loop_device ? O_EXCL : O_NONBLOCK));
    if (file < 0)
        err(1, "%s", path);
    return file;
}

static void open_loop(struct loop *loop, const char *path)
{
    int file = open_target(path);
    off_t size_bytes = lseek(file, 0, SEEK_END);
    if (loop->block_bytes == 0 || size_bytes < loop->block_bytes)
        errx(1, "%s holds no block", path);
    loop->blocks = size_bytes / loop->block_bytes;
    size_t bytes =
        ((size_t)loop->depth * loop->block_bytes / HUGE_PAGE_BYTES + 1) * HUGE_PAGE_BYTES;
    loop->buffers = aligned_alloc(HUGE_PAGE_BYTES, bytes);
    madvise(loop->buffers, bytes, MADV_HUGEPAGE);
    unsigned flags = IORING_SETUP_SINGLE_ISSUER | IORING_SETUP_DEFER_TASKRUN;
    if (sodium_init() < 0 || io_uring_queue_init(loop->depth, &loop->ring, flags) != 0 ||
        io_uring_register_buffers(&loop->ring, &(struct iovec){loop->buffers, bytes}, 1) != 0 ||
        io_uring_register_files(&loop->ring, &file, 1) != 0)
        errx(1, "cannot set up io_uring: this needs Linux 6.1, and %zu lockable bytes", bytes);
    io_uring_register_ring_fd(&loop->ring);
    fresh_data_open(&loop->data);
}

int main(int count, char **words)
{
    if (count != 7)
        errx(2, "takes FILE random|sequential read|write BLOCK-BYTES DEPTH SECONDS");
    struct loop loop = {.random = text_equal(words[2], "random"),
                        .writes = text_equal(words[3], "write"),
                        .block_bytes = (unsigned)strtoul(words[4], NULL, 10),
                        .depth = (unsigned)strtoul(words[5], NULL, 10)};
    open_loop(&loop, words[1]);
    uint64_t length_ns = strtoull(words[6], NULL, 10) * NS_PER_S;
    uint64_t began_ns = clock_boot_ns(), cpu_before_ns = clock_thread_cpu_ns(), completed = 0;
    for (unsigned slot = 0; slot < loop.depth; slot++)
        add_request(&loop, slot);
    for (unsigned round = 1; round % 16 != 0 || clock_boot_ns() - began_ns < length_ns; round++) {
        io_uring_submit_and_wait(&loop.ring, 1);
        for (struct io_uring_cqe *done; io_uring_peek_cqe(&loop.ring, &done) == 0; completed++) {
            if (done->res != (int)loop.block_bytes)
                errx(1, "a request gave %d", done->res);
            add_request(&loop, done->user_data);
            io_uring_cqe_seen(&loop.ring, done);
        }
    }
    printf("{\"iops\": %.0f, \"cpu_ns\": %.1f}\n",
           (double)completed * NS_PER_S / (double)(clock_boot_ns() - began_ns),
           (double)(clock_thread_cpu_ns() - cpu_before_ns) / (double)completed);
    /* The kernel takes a ring down in the background, and would keep the device claimed. */
    for (unsigned left = loop.depth; left > 0; left--) {
        struct io_uring_cqe *done;
        io_uring_submit(&loop.ring);
        if (io_uring_wait_cqe(&loop.ring, &done) == 0)
            io_uring_cqe_seen(&loop.ring, done);
    }
    io_uring_unregister_files(&loop.ring);
    return 0;
}
