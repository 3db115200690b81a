/* Agents' polls that wait for orders, for the lab's writes alone. */
#pragma once

#include "daemon/lab/core/state.h"

/* A bench has one waiting poll: an older one is answered with nothing. */
void polls_keep_waiting(struct lab *lab, struct live_bench *bench, struct lab_task *poll);
void polls_answer(struct lab *lab, struct live_bench *bench);
/* Answers those whose wait is over by then. */
void polls_answer_due(struct lab *lab, uint64_t by_ns);
/* Runs the bench's waiting poll again, before the commit. */
void polls_wake(struct lab *lab, int64_t bench);
