/* The thread that makes every write, for this folder alone. */
#pragma once

#include "daemon/lab/core/state.h"

void *writer_main(void *lab);

/* For tasks. A bench has one waiting poll: an older one is answered with nothing. */
void writer_keep_poll_waiting(struct lab *lab, struct live_bench *bench, struct lab_task *poll);
void writer_answer_poll(struct lab *lab, struct live_bench *bench);
/* Runs the bench's waiting poll again, before the commit. */
void writer_wake_poll(struct lab *lab, int64_t bench);
/* Takes the notice, and passes it on after the commit. */
void writer_add_notice(struct lab *lab, json_t *notice);
