#include "daemon/lab/core/writer.h"

#include <time.h>

#include "daemon/lab/core/effects.h"
#include "daemon/lab/core/notices.h"
#include "daemon/lab/core/polls.h"
#include "daemon/lab/core/upkeep.h"
#include "db/samples.h"
#include "proto/log.h"

#define CHORES_EVERY_NS NS_PER_S
/* Requests gather for this long between two commits, so that a busy lab syncs seldom. */
#define COMMIT_SPACING_NS (4 * NS_PER_MS)
/* After a failed commit, writes are refused for this long before the store is tried again. */
#define RETRY_AFTER_NS NS_PER_S
/* Readers can keep the log from being emptied, so on a full disk that is tried again and again. */
#define SHRINK_EVERY_NS (10 * NS_PER_S)
/* The writer wakes every second. After this long it was stopped, or its machine slept. */
#define STALL_NS (5 * NS_PER_S)

struct writer {
    struct lab *lab;
    uint64_t chores_ns, shrink_ns, awake_ns;
    bool chores;       /* are due in this turn */
    bool from_reserve; /* this batch has borrowed its room */
    bool has_upkeep;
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

/* Benches are not to blame for a silence in which nobody listened. */
static void note_stall(struct writer *writer)
{
    uint64_t now_ns = clock_boot_ns();
    struct event event = {.type = EVENT_STALLED, .stalled_ns = now_ns - writer->awake_ns};
    writer->awake_ns = now_ns;
    if (event.stalled_ns < STALL_NS)
        return;
    LAB_LOCKED(writer->lab);
    CLEANUP(effects_free) struct effects none = {0};
    log_warning("the daemon stood still for %llu s",
                (unsigned long long)(event.stalled_ns / NS_PER_S));
    schedule_step(writer->lab->scheduler, &event, now_ns, &none);
}

static bool tick_is_due(const struct lab *lab)
{
    return clock_boot_ns() >= lab->scheduler->wake_ns;
}

static bool pass_time(struct writer *writer)
{
    struct lab *lab = writer->lab;
    LAB_LOCKED(lab);
    struct lab_context context = {lab, lab->db, NULL};
    int64_t changes = db_count_changes(lab->db);
    note_stall(writer);
    if (tick_is_due(lab) &&
        !effects_of_event(&context, &(struct event){.type = EVENT_TICK}, &writer->fault))
        return false;
    writer->revised |= db_count_changes(lab->db) != changes;
    if (!writer->chores || writer->from_reserve)
        return true;
    return db_trim_journal(lab->db, &writer->fault);
}

static bool commit_batch(struct writer *writer)
{
    struct lab *lab = writer->lab;
    if (writer->broken && !state_restore(lab, &writer->fault))
        return false;
    if (!db_begin(lab->db, &writer->fault))
        return false;
    if (!pass_time(writer))
        return false;
    for (struct lab_task *task; (task = task_list_take(&lab->batch)) != NULL;)
        if (!run_task(writer, task))
            return false;
    if (!upkeep_work(lab, writer->from_reserve, &writer->has_upkeep, &writer->fault))
        return false;
    if (!notices_store(lab, &writer->fault))
        return false;
    return db_commit(lab->db, &writer->fault);
}

static void announce_commit(struct writer *writer, bool wrote)
{
    struct lab *lab = writer->lab;
    writer->broken = false;
    if (writer->failing && wrote && !writer->from_reserve) {
        log_info("the store takes writes again");
        writer->failing = false;
    }
    lab->commits += wrote;
    lab->revision += writer->revised;
    lab->samples += lab->batch_samples;
    notices_announce(lab);
}

static void give_batch_up(struct writer *writer)
{
    struct lab *lab = writer->lab;
    if (!writer->failing)
        log_error("cannot store anything, and will keep trying: %s", writer->fault.message);
    db_roll_back(lab->db);
    polls_answer_due(lab, SCHEDULE_NEVER);
    writer->failing = true;
    writer->has_upkeep = false;
    writer->retry_ns = clock_boot_ns() + RETRY_AFTER_NS;
    lab->failed_commits++;
    /* At once, so that readers are not shown what was never stored. */
    struct error unreadable;
    writer->broken = !state_restore(lab, &unreadable);
}

static void finish_tasks(const struct writer *writer, bool committed)
{
    struct lab *lab = writer->lab;
    for (struct lab_task *task; (task = task_list_take(&lab->finished)) != NULL;) {
        if (!committed) {
            task->ok = false;
            task->error = writer->fault;
        }
        if (task->ok && task->goes_on)
            task_queue_add(task->detour != NULL ? &lab->detours : &lab->writes, task);
        else
            task->done(task);
    }
}

static void finish_batch(struct writer *writer, bool committed)
{
    struct lab *lab = writer->lab;
    for (struct lab_task *task; (task = task_list_take(&lab->batch)) != NULL;)
        task_list_add(&lab->finished, task);
    finish_tasks(writer, committed);
    json_array_clear(lab->notices);
    lab->batch_samples = 0;
    writer->revised = false;
}

/* This and those that call it return whether they wrote anything. */
static bool work_off_batch(struct writer *writer)
{
    struct lab *lab = writer->lab;
    int64_t changes = db_count_changes(lab->db);
    bool committed = commit_batch(writer);
    bool wrote = committed && db_count_changes(lab->db) != changes;
    if (committed)
        announce_commit(writer, wrote);
    else
        give_batch_up(writer);
    finish_batch(writer, committed);
    return wrote;
}

static bool work_as_usual(struct writer *writer)
{
    if (clock_boot_ns() < writer->retry_ns) {
        finish_batch(writer, false);
        return false;
    }
    bool wrote = work_off_batch(writer);
    struct error untidy; /* it is tried again in a second */
    if (writer->chores)
        db_tidy(writer->lab->db, &untidy);
    return wrote;
}

static bool work_from_reserve(struct writer *writer)
{
    struct lab *lab = writer->lab;
    writer->from_reserve = true;
    reserve_lend(&lab->reserve);
    bool wrote = work_off_batch(writer);
    bool shrinks_on = false;
    struct error untidy;
    db_shrink(lab->db, &shrinks_on, &untidy);
    writer->has_upkeep |= shrinks_on;
    reserve_refill(&lab->reserve);
    writer->from_reserve = false;
    writer->shrink_ns = clock_boot_ns() + SHRINK_EVERY_NS;
    return wrote;
}

/* Leaves in the batch the tasks that may use the reserve, and gives the others. */
static struct task_list take_ordinary_tasks(struct lab *lab)
{
    struct task_list ordinary = {0};
    struct task_list all = lab->batch;
    lab->batch = (struct task_list){0};
    for (struct lab_task *task; (task = task_list_take(&all)) != NULL;)
        task_list_add(task->uses_reserve ? &lab->batch : &ordinary, task);
    return ordinary;
}

static bool needs_reserve(const struct writer *writer)
{
    const struct lab *lab = writer->lab;
    if (lab->batch.first != NULL || json_array_size(lab->notices) > 0)
        return true;
    if (clock_boot_ns() < writer->retry_ns)
        return false;
    return writer->has_upkeep || tick_is_due(lab) || clock_boot_ns() >= writer->shrink_ns;
}

static bool work_in_little_room(struct writer *writer)
{
    struct lab *lab = writer->lab;
    struct task_list ordinary = take_ordinary_tasks(lab);
    bool wrote = needs_reserve(writer) && work_from_reserve(writer);
    bool has_upkeep = writer->has_upkeep;
    lab->batch = ordinary;
    struct disk_space disk;
    if (reserve_measure(&lab->reserve, &disk) == ROOM_NONE) {
        /* Not even tried, since a failed commit makes every bench introduce itself again. */
        error_write(&writer->fault, ERROR_UNAVAILABLE,
                    "the disk of the data folder is full: delete runs or traces, or make room");
        finish_batch(writer, false);
    } else {
        wrote |= work_as_usual(writer);
    }
    writer->has_upkeep |= has_upkeep;
    return wrote;
}

static bool take_turn(struct writer *writer)
{
    struct lab *lab = writer->lab;
    uint64_t now_ns = clock_boot_ns();
    note_stall(writer);
    writer->chores = now_ns >= writer->chores_ns;
    if (writer->chores) {
        polls_answer_due(lab, now_ns);
        finish_tasks(writer, true);
        reserve_refill(&lab->reserve);
        writer->chores_ns = now_ns + CHORES_EVERY_NS;
    }
    if (upkeep_watch_disk(lab) >= ROOM_SCARCE)
        return work_in_little_room(writer);
    return work_as_usual(writer);
}

static uint64_t time_to_sleep_ns(const struct writer *writer)
{
    uint64_t wake_ns = writer->has_upkeep ? 0 : writer->lab->scheduler->wake_ns;
    if (writer->chores_ns < wake_ns)
        wake_ns = writer->chores_ns;
    if (writer->retry_ns > wake_ns)
        wake_ns = writer->retry_ns;
    uint64_t now_ns = clock_boot_ns();
    return wake_ns > now_ns ? wake_ns - now_ns : 0;
}

void *writer_main(void *lab)
{
    struct writer writer = {.lab = lab, .awake_ns = clock_boot_ns()};
    for (bool open = true; open;) {
        open =
            task_queue_take_all(&writer.lab->writes, time_to_sleep_ns(&writer), &writer.lab->batch);
        uint64_t began_ns = clock_boot_ns();
        bool wrote = take_turn(&writer);
        uint64_t took_ns = clock_boot_ns() - began_ns;
        if (wrote && took_ns < COMMIT_SPACING_NS)
            nanosleep(&(struct timespec){.tv_nsec = (long)(COMMIT_SPACING_NS - took_ns)}, NULL);
    }
    polls_answer_due(lab, SCHEDULE_NEVER);
    finish_batch(&writer, true);
    return NULL;
}
