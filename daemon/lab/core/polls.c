#include "daemon/lab/core/polls.h"

#define POLL_WAIT_NS (19 * NS_PER_S)

void polls_answer(struct lab *lab, struct live_bench *bench)
{
    if (bench->waiting_poll != NULL)
        task_list_add(&lab->finished, TAKE(bench->waiting_poll));
}

void polls_keep_waiting(struct lab *lab, struct live_bench *bench, struct lab_task *poll)
{
    polls_answer(lab, bench);
    bench->waiting_poll = poll;
    poll->waits = true;
    if (poll->wait_until_ns == 0)
        poll->wait_until_ns = clock_boot_ns() + POLL_WAIT_NS;
}

void polls_wake(struct lab *lab, int64_t bench)
{
    struct live_bench *live = state_bench(lab, bench);
    if (live->waiting_poll != NULL)
        task_list_add(&lab->batch, TAKE(live->waiting_poll));
}

void polls_answer_due(struct lab *lab, uint64_t by_ns)
{
    LAB_LOCKED(lab);
    for (const struct scheduled_bench *bench = lab->scheduler->bench_list; bench != NULL;
         bench = bench->next) {
        struct live_bench *live = state_bench(lab, bench->id);
        if (live->waiting_poll != NULL && live->waiting_poll->wait_until_ns <= by_ns)
            polls_answer(lab, live);
    }
}
