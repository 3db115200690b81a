#include "daemon/lab/core/writer.h"

#include <time.h>

#include "daemon/lab/core/effects.h"
#include "daemon/lab/core/polls.h"
#include "db/samples.h"
#include "proto/log.h"

#define CHORES_EVERY_NS NS_PER_S
/* Requests gather for this long between two commits, so that a busy lab syncs seldom. */
#define COMMIT_SPACING_NS (4 * NS_PER_MS)
/* After a failed commit, writes are refused for this long before the store is tried again. */
#define RETRY_AFTER_NS NS_PER_S

struct writer {
    struct lab *lab;
    uint64_t chores_ns;
    bool revised;
    bool broken; /* the state in memory is not that of the store */
    bool failing;
    uint64_t retry_ns;
    struct error fault;
};

/* False if the whole transaction has to go. */
static bool run_task(struct writer *writer, struct lab_task *task)
{
    struct lab *lab = writer->lab;
    LAB_LOCKED(lab);
    struct lab_context context = {lab, lab->db, task};
    int64_t changes = db_count_changes(lab->db);
    lab->task_moved_on = lab->task_is_routine = false;
    task->waits = task->goes_on = false;
    task->detour = NULL;
    bool began = db_begin_part(lab->db, &writer->fault);
    task->ok = began && task->run(task, &context, &task->error);
    if (!task->waits)
        task_list_add(&lab->finished, task);
    if (!began)
        return false;
    if (!task->ok && (lab->task_moved_on || !db_in_transaction(lab->db))) {
        writer->fault = task->error;
        return false;
    }
    writer->revised |= task->ok && !lab->task_is_routine && db_count_changes(lab->db) != changes;
    return db_end_part(lab->db, task->ok, &writer->fault);
}

static bool pass_time(struct writer *writer, bool chores)
{
    struct lab *lab = writer->lab;
    LAB_LOCKED(lab);
    struct lab_context context = {lab, lab->db, NULL};
    int64_t changes = db_count_changes(lab->db);
    if (clock_boot_ns() >= lab->scheduler->wake_ns &&
        !effects_of_event(&context, &(struct event){.type = EVENT_TICK}, &writer->fault))
        return false;
    writer->revised |= db_count_changes(lab->db) != changes;
    if (chores)
        polls_answer_due(lab, clock_boot_ns());
    return !chores || db_trim_journal(lab->db, &writer->fault);
}

static bool commit_batch(struct writer *writer, bool chores)
{
    struct lab *lab = writer->lab;
    if ((writer->broken && !state_restore(lab, &writer->fault)) ||
        !db_begin(lab->db, &writer->fault) || !pass_time(writer, chores))
        return false;
    for (struct lab_task *task; (task = task_list_take(&lab->batch)) != NULL;)
        if (!run_task(writer, task))
            return false;
    return db_commit(lab->db, &writer->fault);
}

static void announce_commit(struct writer *writer, bool wrote)
{
    struct lab *lab = writer->lab;
    writer->broken = false;
    if (writer->failing && wrote) {
        log_info("the store takes writes again");
        writer->failing = false;
    }
    lab->commits += wrote;
    lab->revision += writer->revised;
    lab->samples += lab->batch_samples;
    for (size_t i = 0; lab->options.on_notice != NULL && i < json_array_size(lab->notices); i++)
        lab->options.on_notice(lab->options.listener, json_array_get(lab->notices, i));
}

static void give_batch_up(struct writer *writer)
{
    struct lab *lab = writer->lab;
    if (!writer->failing)
        log_error("cannot store anything, and will keep trying: %s", writer->fault.message);
    db_roll_back(lab->db);
    polls_answer_due(lab, SCHEDULE_NEVER);
    writer->failing = true;
    writer->retry_ns = clock_boot_ns() + RETRY_AFTER_NS;
    lab->failed_commits++;
    /* At once, so that readers are not shown what was never stored. */
    struct error unreadable;
    writer->broken = !state_restore(lab, &unreadable);
}

static void finish_batch(struct writer *writer, bool committed)
{
    struct lab *lab = writer->lab;
    for (struct lab_task *task; (task = task_list_take(&lab->batch)) != NULL;)
        task_list_add(&lab->finished, task);
    for (struct lab_task *task; (task = task_list_take(&lab->finished)) != NULL;) {
        if (!committed) {
            task->ok = false;
            task->error = writer->fault;
        }
        if (task->ok && task->goes_on)
            task_queue_add(task->detour != NULL ? &lab->reads : &lab->writes, task);
        else
            task->done(task);
    }
    json_array_clear(lab->notices);
    lab->batch_samples = 0;
    writer->revised = false;
}

/* Returns whether it wrote anything. */
static bool work_off_batch(struct writer *writer)
{
    struct lab *lab = writer->lab;
    uint64_t now_ns = clock_boot_ns();
    if (now_ns < writer->retry_ns) {
        finish_batch(writer, false);
        return false;
    }
    bool chores = now_ns >= writer->chores_ns;
    int64_t changes = db_count_changes(lab->db);
    bool committed = commit_batch(writer, chores);
    bool wrote = committed && db_count_changes(lab->db) != changes;
    if (committed)
        announce_commit(writer, wrote);
    else
        give_batch_up(writer);
    finish_batch(writer, committed);
    if (chores) {
        struct error untidy; /* it is tried again in a second */
        db_tidy(lab->db, &untidy);
        writer->chores_ns = now_ns + CHORES_EVERY_NS;
    }
    return wrote;
}

static uint64_t time_to_sleep_ns(const struct writer *writer)
{
    uint64_t wake_ns = writer->lab->scheduler->wake_ns;
    if (writer->chores_ns < wake_ns)
        wake_ns = writer->chores_ns;
    if (writer->retry_ns > wake_ns)
        wake_ns = writer->retry_ns;
    uint64_t now_ns = clock_boot_ns();
    return wake_ns > now_ns ? wake_ns - now_ns : 0;
}

void *writer_main(void *lab)
{
    struct writer writer = {.lab = lab};
    for (bool open = true; open;) {
        open =
            task_queue_take_all(&writer.lab->writes, time_to_sleep_ns(&writer), &writer.lab->batch);
        uint64_t began_ns = clock_boot_ns();
        bool wrote = work_off_batch(&writer);
        uint64_t took_ns = clock_boot_ns() - began_ns;
        if (wrote && took_ns < COMMIT_SPACING_NS)
            nanosleep(&(struct timespec){.tv_nsec = (long)(COMMIT_SPACING_NS - took_ns)}, NULL);
    }
    polls_answer_due(lab, SCHEDULE_NEVER);
    finish_batch(&writer, true);
    return NULL;
}
