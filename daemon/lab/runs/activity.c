#include "daemon/lab/runs/activity.h"

#include <math.h>

#include "daemon/schedule/outlook.h"
#include "db/cycles.h"
#include "db/runs.h"
#include "db/trials.h"
#include "proto/text.h"
#include "proto/units.h"

static const char *const wait_names[] = {[WAIT_PAUSE] = "pause",
                                         [WAIT_SLOT] = "slot",
                                         [WAIT_DRIVE] = "drive",
                                         [WAIT_AGENT] = "agent",
                                         [WAIT_HOLD] = "hold"};

static const char *explain_wait(const struct scheduled_run *run, enum wait_reason reason)
{
    switch (reason) {
    case WAIT_PAUSE:
        if (outlook_is_lasting(run) && run->not_before_ns != 0 &&
            run->progress.lasting.rested_ns != 0)
            return "Its last job was cut short, and is done again after a wait.";
        if (outlook_is_lasting(run) && run->progress.job > 1)
            return "The drive holds its data until the last reading, and may be unplugged.";
        if (run->progress.job == 0)
            return "The test was cut short, and starts again after a wait.";
        return "The drive is left alone for garbage collection.";
    case WAIT_HOLD:
        return "An operator has put this run on hold.";
    case WAIT_AGENT:
        return "The bench's agent is not connected.";
    case WAIT_SLOT:
        if (outlook_next_job(run)->course.cycles)
            return "Its cycles give way to the other tests on the bench.";
        return outlook_busy_slots(run->drive->bench) >= run->drive->bench->slots
                   ? "Other drives are using the bench's slots."
                   : "Starting now would stretch another drive's pause.";
    default:
        if (run->drive->presence == DRIVE_READY)
            return "Another run has the drive.";
        return run->drive->presence == DRIVE_ABSENT ? "The drive is not plugged in."
                                                    : "The agent refuses the drive.";
    }
}

static char *explain_halt(struct db *db, const struct scheduled_run *run)
{
    struct error ignored;
    json_auto_t *job = db_get_last_job(db, run->trials[run->progress.trial].id, &ignored);
    const char *cause = json_get_text(job, "error");
    return text_format("Put on hold after %d tries; resume it once this is mended: %s.",
                       MAX_FAILED_ATTEMPTS,
                       cause != NULL ? cause : "another program wrote to the drive");
}

static char *word_wait(const struct lab_context *context, const struct scheduled_run *run,
                       enum wait_reason reason)
{
    if (reason == WAIT_HOLD && run->progress.lasting.failure_holds)
        return explain_halt(context->db, run);
    const struct live_bench *bench = id_map_find(&context->lab->benches, run->drive->bench->id);
    if (reason == WAIT_AGENT && run->drive->bench->online && bench != NULL)
        return text_format("The bench is in trouble: %s.", bench->trouble);
    double left_ns = (double)run->given_up_at_ns - (double)clock_boot_ns();
    if (reason == WAIT_DRIVE && left_ns > 0)
        return text_format("%s It counts as dead in %s, unless it is back or the run is held.",
                           explain_wait(run, reason),
                           units_format_duration(ceil(left_ns / NS_PER_S) * NS_PER_S).text);
    return memory_copy_text(explain_wait(run, reason));
}

static json_t *describe_wait(const struct lab_context *context, const struct scheduled_run *run,
                             const struct outlook *outlook)
{
    if (outlook->reason == WAIT_NONE)
        return json_null();
    double left_s = outlook->reason == WAIT_PAUSE ? (double)outlook->pause_left_ns / NS_PER_S : NAN;
    AUTO_FREE char *message = word_wait(context, run, outlook->reason);
    return json_pack("{s:s, s:o, s:s}", "reason", wait_names[outlook->reason], "remaining_s",
                     json_number(left_s), "message", message);
}

/* The job that is out, if a step of it has begun. */
static const struct live_job *working_job(const struct lab *lab, const struct scheduled_run *run)
{
    const struct live_drive *drive = id_map_find(&lab->drives, run->drive->id);
    bool works = drive != NULL && drive->job.number == run->progress.active_job &&
                 drive->job.steps_begun > 0 && run->drive->bench->online;
    return works ? &drive->job : NULL;
}

/* A simulated drive's pause is its job's first step, and passes on its own clock. */
static void follow_simulated_pause(const struct lab *lab, const struct scheduled_run *run,
                                   struct outlook *outlook)
{
    uint64_t pause_ns = outlook_next_job(run)->pause_ns;
    const struct live_job *job = working_job(lab, run);
    if (pause_ns == 0 || job == NULL || job->steps_begun != 1 || job->steps[0].kind != STEP_IDLE)
        return;
    outlook->reason = WAIT_PAUSE;
    outlook->pause_left_ns = pause_ns > job->latest.end_ns ? pause_ns - job->latest.end_ns : 0;
}

static void add_outlook(const struct lab_context *context, json_t *into,
                        const struct scheduled_run *run)
{
    struct outlook outlook = outlook_of_run(run, clock_boot_ns());
    if (run->drive->simulated)
        follow_simulated_pause(context->lab, run, &outlook);
    json_object_set_new(into, "waiting", describe_wait(context, run, &outlook));
    json_set_number(into, "progress", round(outlook.share_done * 1e4) / 1e4);
    json_set_number(into, "remaining_s", round(outlook.remaining_ns / NS_PER_S));
}

/* The scheduler may be a moment ahead of a reader's snapshot, where a row is not found yet. */
static json_t *describe_place(struct lab_context *context, const struct scheduled_run *run,
                              struct error *error)
{
    json_t *place = db_get_trial_names(context->db, run->trials[run->progress.trial].id, error);
    if (place == NULL && error->kind == ERROR_NOT_FOUND)
        place = json_pack("{s:s, s:s}", "test", "", "title", "");
    const struct live_job *job = working_job(context->lab, run);
    json_set_text(place, "step", job != NULL ? job->steps[job->steps_begun - 1].name : NULL);
    return place;
}

bool activity_add_to_run(struct lab_context *context, json_t *run, struct error *error)
{
    LAB_LOCKED(context->lab);
    const struct scheduled_run *live =
        id_map_find(&context->lab->scheduler->runs, json_get_integer(run, "id"));
    bool ended = json_get_text(run, "ended_at") != NULL;
    bool done = text_equal(json_get_text(run, "state"), "done") || (live == NULL && !ended);
    json_object_set_new(run, "waiting", json_null());
    json_set_number(run, "progress", done ? 1 : NAN);
    json_object_set_new(run, "remaining_s", json_null());
    json_object_set_new(run, "current", json_null());
    if (live == NULL || ended)
        return true;
    add_outlook(context, run, live);
    if (!live->progress.started)
        return true;
    return json_object_set_new(run, "current", describe_place(context, live, error)) == 0;
}

static json_t *describe_activity(struct lab_context *context, const struct scheduled_run *run,
                                 struct error *error)
{
    json_auto_t *stored = db_get_run(context->db, run->id, error);
    if (stored == NULL)
        return error->kind == ERROR_NOT_FOUND ? json_null() : NULL;
    json_t *activity = describe_place(context, run, error);
    const struct live_job *job = working_job(context->lab, run);
    const struct sample *sample = job != NULL && job->latest.interval_ns > 0 ? &job->latest : NULL;
    json_set_integer(activity, "run", run->id);
    json_object_set(activity, "suite", json_object_get(stored, "suite"));
    add_outlook(context, activity, run);
    json_set_number(activity, "bytes_per_s", sample != NULL ? sample_bytes_per_s(sample) : NAN);
    json_set_number(activity, "iops", sample != NULL ? sample_iops(sample) : NAN);
    json_set_number(activity, "temperature_c", sample != NULL ? sample_temperature_c(sample) : NAN);
    return activity;
}

static void add_state(json_t *into, const struct scheduled_drive *drive,
                      const struct live_drive *live)
{
    const char *state = "offline";
    const char *reason = NULL;
    bool refused = drive != NULL && live != NULL && drive->presence == DRIVE_REFUSED;
    if (drive == NULL) {
        reason = "it is known only from imported results";
    } else if (json_get_flag(into, "bench_removed")) {
        reason = "its bench has been removed";
    } else if (!drive->bench->online) {
        reason = "its bench's agent is not connected";
    } else if (refused) {
        state = "refused";
        reason = live->reason;
    } else if (drive->presence != DRIVE_READY) {
        reason = "it is not plugged in, or no longer given to the agent";
    } else {
        state = drive->runs != NULL && drive->runs->progress.started ? "busy" : "ready";
    }
    json_set_text(into, "state", state);
    json_set_text(into, "reason", reason);
    json_set_flag(into, "admittable", refused && live->admittable);
}

bool activity_add_to_drive(struct lab_context *context, json_t *drive, struct error *error)
{
    LAB_LOCKED(context->lab);
    int64_t id = json_get_integer(drive, "id");
    const struct scheduled_drive *scheduled = id_map_find(&context->lab->scheduler->drives, id);
    const struct scheduled_run *first = scheduled != NULL ? scheduled->runs : NULL;
    /* A cancelled run holds its drive until the agent has stopped it, but waits for nothing. */
    if (first != NULL && first->progress.stop == STOP_CANCEL && !scheduled->bench->online)
        first = first->next;
    add_state(drive, scheduled, id_map_find(&context->lab->drives, id));
    uint64_t queued = 0;
    for (const struct scheduled_run *run = first; run != NULL; run = run->next)
        queued += !run->progress.started;
    json_set_count(drive, "queued_runs", queued);
    json_t *activity = first != NULL ? describe_activity(context, first, error) : json_null();
    return json_object_set_new(drive, "activity", activity) == 0;
}
