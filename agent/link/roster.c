#include "agent/link/roster.h"

#include <inttypes.h>

#include "agent/steps/job.h"
#include "proto/clock.h"
#include "proto/job_course.h"
#include "proto/log.h"
#include "proto/text.h"

enum {
    REMEMBERED_JOBS = 4096, /* against an offer that arrives after its job is over */
    REPORT_BUDGET_BYTES = 1 << 20,
    JOB_BUDGET_BYTES = 128 << 10,
    SIMULATION_LEAD_BYTES = 128 << 10, /* how far a simulated drive may run ahead of the daemon */
};

struct entry {
    struct roster *roster;
    uint64_t id;
    struct journal *journal;
    char *drive; /* NULL, as is `job`, for a job of an earlier process */
    struct job *job;
    bool started, stopping;
};

struct roster {
    struct roster_settings settings;
    struct spool spool;
    struct entry **entries; /* oldest first */
    size_t count;
    size_t next_to_report;
    uint64_t finished[REMEMBERED_JOBS];
    size_t finished_count;
    bool troubled;
    struct error trouble;
};

static struct entry *add_entry(struct roster *roster, uint64_t id, struct journal *journal)
{
    struct entry *entry = memory_new(1, sizeof *entry);
    *entry = (struct entry){.roster = roster, .id = id, .journal = journal};
    roster->entries = memory_resize(roster->entries, roster->count + 1, sizeof *roster->entries);
    return roster->entries[roster->count++] = entry;
}

static void free_entry(struct entry *entry)
{
    if (entry->job != NULL)
        job_free(entry->job);
    journal_close(entry->journal);
    free(entry->drive);
    free(entry);
}

static struct entry *find_entry(const struct roster *roster, uint64_t id)
{
    for (size_t i = 0; i < roster->count; i++)
        if (roster->entries[i]->id == id)
            return roster->entries[i];
    return NULL;
}

static bool is_running(const struct entry *entry)
{
    return entry->job != NULL && job_is_running(entry->job);
}

struct roster *roster_open(const struct roster_settings *settings, struct error *error)
{
    struct roster *roster = memory_new(1, sizeof *roster);
    roster->settings = *settings;
    json_auto_t *left =
        spool_open(&roster->spool, settings->state, settings->spool_limit_bytes, error);
    if (left == NULL) {
        roster_close(roster);
        return NULL;
    }
    for (size_t i = 0; i < json_array_size(left); i++) {
        uint64_t id = (uint64_t)json_integer_value(json_array_get(left, i));
        add_entry(roster, id, journal_recover(&roster->spool, id));
        log_info("job %" PRIu64 " was left in the spool, and will be reported", id);
    }
    return roster;
}

void roster_close(struct roster *roster)
{
    for (size_t i = 0; i < roster->count; i++)
        free_entry(roster->entries[i]);
    spool_close(&roster->spool);
    free(roster->entries);
    free(roster);
}

/* A job that fails while its bench cannot write has most likely failed for that. If not, it will
 * fail again later. */
static void blame_bench(const struct roster *roster, json_t *end)
{
    const char *outcome = json_get_text(end, "outcome");
    struct error trouble;
    bool failed_by_itself = text_equal(outcome, "failed") && json_get_text(end, "fault") == NULL;
    if (failed_by_itself && !spool_check_disk(&roster->spool, &trouble)) {
        json_set_text(end, "outcome", "interrupted");
        json_set_text(end, "error", trouble.message);
    }
    if (text_equal(json_get_text(end, "outcome"), "interrupted"))
        json_set_text(end, "fault", job_fault_names[FAULT_BENCH]);
}

static bool add_record(void *context, json_t *record, struct error *error)
{
    const struct entry *entry = context;
    const char *type = json_get_text(record, "type");
    if (text_equal(type, "step-start"))
        json_set_integer(record, "wall_ms", clock_wall_ms());
    if (text_equal(type, "job-end"))
        blame_bench(entry->roster, record);
    return journal_add(entry->journal, record, error);
}

static void hurry(void *context)
{
    const struct entry *entry = context;
    entry->roster->settings.wake(entry->roster->settings.context);
}

static void await_room(void *context, struct control *control)
{
    const struct entry *entry = context;
    if (journal_waiting_bytes(entry->journal) > SIMULATION_LEAD_BYTES / 4)
        hurry(context);
    journal_await_room(entry->journal, SIMULATION_LEAD_BYTES, control);
}

static bool has_seen(const struct roster *roster, uint64_t id)
{
    for (size_t i = 0; i < REMEMBERED_JOBS; i++)
        if (roster->finished[i] == id)
            return true;
    return find_entry(roster, id) != NULL;
}

bool roster_start(struct roster *roster, const json_t *order)
{
    uint64_t id = json_get_count(order, "job");
    if (id == 0 || has_seen(roster, id))
        return false;
    struct entry *entry = add_entry(roster, id, journal_create(&roster->spool, id));
    entry->drive = memory_copy_text(json_get_text_or_empty(order, "drive"));
    bool simulated = bench_simulates(roster->settings.bench, entry->drive);
    entry->job = job_new(
        order, (struct job_outlet){add_record, simulated ? await_room : NULL, hurry, entry});
    AUTO_FREE char *name = bench_name_drive(roster->settings.bench, entry->drive);
    log_info("job %" PRIu64 " of run %" PRIu64 " on %s", id, json_get_count(order, "run"), name);
    return true;
}

static void stop_entry(struct entry *entry, enum job_outcome outcome, const char *cause)
{
    entry->stopping = true;
    if (entry->job != NULL)
        job_stop(entry->job, outcome, cause);
}

bool roster_stop(struct roster *roster, const json_t *order)
{
    struct entry *entry = find_entry(roster, json_get_count(order, "job"));
    if (entry == NULL || entry->stopping)
        return false;
    stop_entry(entry, text_equal(json_get_text(order, "how"), "finish") ? JOB_DONE : JOB_CANCELLED,
               NULL);
    return true;
}

void roster_interrupt_all(struct roster *roster, const char *cause)
{
    for (size_t i = 0; i < roster->count; i++)
        stop_entry(roster->entries[i], JOB_INTERRUPTED, cause);
}

static const struct entry *find_holder(const struct roster *roster, const char *drive)
{
    for (size_t i = 0; i < roster->count; i++)
        if (is_running(roster->entries[i]) && text_equal(roster->entries[i]->drive, drive))
            return roster->entries[i];
    return NULL;
}

static void start_if_free(struct roster *roster, struct entry *entry)
{
    if (entry->job == NULL || entry->started || entry->stopping)
        return;
    const struct roster_settings *settings = &roster->settings;
    const struct entry *holder = find_holder(roster, entry->drive);
    if (holder == NULL) {
        entry->started = true;
        job_supply(entry->job, settings->state, settings->daemon);
        job_start(entry->job, bench_find_engine(settings->bench, entry->drive), settings->limits,
                  settings->bench->facts);
    } else if (job_is_hung(holder->job)) {
        entry->stopping = true;
        job_fail_for_hang(entry->job);
    }
}

void roster_advance(struct roster *roster)
{
    for (size_t i = 0; i < roster->count; i++)
        start_if_free(roster, roster->entries[i]);
    size_t kept = 0;
    for (size_t i = 0; i < roster->count; i++) {
        struct entry *entry = roster->entries[i];
        bool settled = journal_is_settled(entry->journal);
        if (settled)
            journal_drop(entry->journal);
        if (settled && !is_running(entry)) {
            if (entry->job != NULL && job_is_hung(entry->job))
                log_info("the drive of job %" PRIu64 " answers again", entry->id);
            roster->finished[roster->finished_count++ % REMEMBERED_JOBS] = entry->id;
            free_entry(entry);
        } else {
            roster->entries[kept++] = entry;
        }
    }
    roster->count = kept;
}

bool roster_tick(struct roster *roster)
{
    for (size_t i = 0; i < roster->count; i++)
        if (is_running(roster->entries[i]))
            job_tick(roster->entries[i]->job);
    bool troubled = !spool_check_disk(&roster->spool, &roster->trouble);
    if (troubled == roster->troubled)
        return false;
    roster->troubled = troubled;
    if (troubled)
        log_warning("%s; no test will begin until that is mended", roster->trouble.message);
    else
        log_info("the state folder takes writes again");
    return true;
}

const char *roster_trouble(const struct roster *roster)
{
    return roster->troubled ? roster->trouble.message : NULL;
}

void roster_take_unsynced(struct roster *roster, int **descriptors, size_t *count)
{
    for (size_t i = 0; i < roster->count; i++) {
        int descriptor = journal_take_unsynced(roster->entries[i]->journal);
        if (descriptor >= 0)
            *ARRAY_APPEND(*descriptors, *count) = descriptor;
    }
}

json_t *roster_list_ids(struct roster *roster)
{
    json_t *ids = json_array();
    for (size_t i = 0; i < roster->count; i++)
        json_array_append_new(ids, json_integer((json_int_t)roster->entries[i]->id));
    return ids;
}

json_t *roster_list_states(struct roster *roster)
{
    json_t *states = json_array();
    for (size_t i = 0; i < roster->count; i++) {
        const struct entry *entry = roster->entries[i];
        bool stopping = entry->stopping || entry->job == NULL || job_has_ended(entry->job);
        json_array_append_new(
            states, json_pack("{s:I, s:b}", "job", (json_int_t)entry->id, "stopping", stopping));
    }
    return states;
}

void roster_read_records(struct roster *roster, struct buffer *out)
{
    /* The next report begins where this one ran out of room, so that no job is starved. */
    size_t start = out->size;
    for (size_t i = 0; i < roster->count && out->size - start < REPORT_BUDGET_BYTES; i++)
        journal_read(roster->entries[roster->next_to_report++ % roster->count]->journal,
                     JOB_BUDGET_BYTES, out);
    if (out->size > start)
        buffer_truncate(out, out->size - 1);
}

bool roster_acknowledge(struct roster *roster, const json_t *acks)
{
    bool relieved = false;
    for (size_t i = 0; i < json_array_size(acks); i++) {
        const json_t *ack = json_array_get(acks, i);
        struct entry *entry = find_entry(roster, json_get_count(ack, "job"));
        if (entry == NULL)
            continue;
        uint64_t seq = json_get_count(ack, "seq");
        if (json_get_flag(ack, "wanted") && !journal_has_lost(entry->journal, seq)) {
            relieved |= journal_acknowledge(entry->journal, seq);
        } else {
            stop_entry(entry, JOB_CANCELLED, NULL);
            journal_drop(entry->journal);
            relieved = true;
        }
    }
    return relieved;
}

uint64_t roster_waiting_bytes(const struct roster *roster)
{
    return atomic_load(&roster->spool.waiting_bytes);
}

size_t roster_count_running(const struct roster *roster, bool with_hung)
{
    size_t count = 0;
    for (size_t i = 0; i < roster->count; i++)
        count +=
            is_running(roster->entries[i]) && (with_hung || !job_is_hung(roster->entries[i]->job));
    return count;
}
