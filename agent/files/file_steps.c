#include "agent/files/file_steps.h"

#include <errno.h>
#include <fcntl.h>

#include "agent/drive/guard/proof.h"
#include "agent/engine/errand.h"
#include "agent/engine/load.h"
#include "agent/files/deletion.h"
#include "agent/files/operations.h"
#include "agent/files/volume.h"
#include "proto/text.h"

static bool (*const operations[])(struct workspace *, struct error *) = {
    [FILES_WRITE_SET] = files_write_set, [FILES_COPY] = files_copy,
    [FILES_ARCHIVE] = files_archive,     [FILES_EXTRACT] = files_extract,
    [FILES_VERIFY] = files_verify,
};

struct file_step {
    const struct step *step;
    struct control *control;
    struct step_report *report;
    struct thermometer thermometer;
    struct volume volume;
    struct counters counted;
    struct workspace workspace;
};

static bool count_traffic(void *context, struct tally *tally)
{
    struct file_step *run = context;
    struct counters now = volume_count(&run->volume);
    struct counters moved = counters_since(&run->counted, &now);
    if (moved.read.requests + moved.write.requests == 0)
        return false;
    tally->ios[0] += moved.read.requests;
    tally->bytes[0] += moved.read.bytes;
    tally->ios[1] += moved.write.requests;
    tally->bytes[1] += moved.write.bytes;
    run->counted = now;
    return true;
}

static bool do_operation(struct errand *errand, void *context, struct error *error)
{
    struct file_step *run = context;
    errand_start_clock(errand);
    if (run->step->kind == STEP_MAKE_FILESYSTEM)
        return volume_format(&run->volume, run->control, run->report->facts, error);
    if (!operations[run->step->files.operation](&run->workspace, error))
        return false;
    return volume_sync(&run->volume, error);
}

static bool run_operation(struct file_step *run, struct error *error)
{
    AUTO_FREE char *chunk = memory_new(SET_CHUNK_BYTES, 1);
    run->workspace.root = run->volume.root;
    run->workspace.chunk = chunk;
    run->counted = volume_count(&run->volume);
    struct errand_order order = {do_operation, count_traffic, run, run->thermometer};
    bool done = errand_run(&order, run->step, run->control, run->report, error);
    if (run->step->kind == STEP_FILES && run->step->files.operation == FILES_ARCHIVE)
        json_set_count(run->report->facts, "archive_bytes", run->workspace.archive_bytes);
    return done;
}

/* Writes that lengthen a file would go one at a time. exFAT knows no other way. */
static bool make_room(int file, uint64_t bytes)
{
    if (lseek(file, 0, SEEK_END) >= (off_t)bytes)
        return true;
    return fallocate(file, 0, 0, (off_t)bytes) == 0 || errno == EOPNOTSUPP;
}

static bool run_load(struct file_step *run, struct error *error)
{
    struct step step = *run->step;
    step.offset_bytes = 0;
    bool writes = step.load.read_percent < 100;
    AUTO_CLOSE int file =
        openat(run->volume.root, step.load.file,
               O_DIRECT | O_CLOEXEC | (writes ? O_RDWR | O_CREAT : O_RDONLY), 0600);
    if (file < 0)
        return error_from_errno(error, errno, "cannot open %s on the drive", step.load.file);
    if (!make_room(file, step.length_bytes))
        return error_from_errno(error, errno, "cannot make room for %s on the drive",
                                step.load.file);
    struct deletion deletion = {&run->volume};
    struct load_target target = {.descriptor = file,
                                 .numa_node = drive_numa_node(run->volume.drive),
                                 .thermometer = run->thermometer,
                                 .stamps = drive_stamps(run->volume.drive),
                                 .disturb = deletion_run,
                                 .context = &deletion};
    struct counters before = volume_count(&run->volume);
    if (!load_run(&target, &step, run->control, run->report, error))
        return false;
    struct counters after = volume_count(&run->volume), counted = counters_since(&before, &after);
    proof_judge_requests(&run->volume.loan.disk, &counted, run->report);
    if (step.load.disturbance.kind == DISTURB_DELETE) {
        deletion_end_event(&deletion, run->report);
        json_set_count(run->report->facts, "discarded_bytes", counted.discard_bytes);
    }
    return volume_sync(&run->volume, error);
}

/* A lab's own folder is held to its hash before it is first used. */
static bool open_set(struct file_set *set, const struct file_step *run, struct error *error)
{
    const struct step *step = run->step;
    if (!file_set_open(set, &step->files, run->control->state, error))
        return false;
    json_set_count(run->report->facts, "files", set->count);
    json_set_count(run->report->facts, "set_bytes", set->bytes);
    if (set->folder == NULL || step->files.operation != FILES_WRITE_SET)
        return true;
    struct hash hash;
    if (!file_set_hash(set, run->control, &hash, error))
        return false;
    if (control_stopping(run->control) || text_equal(hash.text, step->files.set_hash))
        return true;
    return error_set(error, ERROR_INVALID, "%s is not the suite's set: its hash is %s", set->folder,
                     hash.text);
}

static bool run_on_volume(struct file_step *run, struct error *error)
{
    const struct step *step = run->step;
    bool discards = step->kind == STEP_LOAD && step->load.disturbance.kind == DISTURB_DELETE;
    if (step->kind != STEP_MAKE_FILESYSTEM &&
        !volume_mount(&run->volume, discards, run->report->facts, error))
        return false;
    return step->kind == STEP_LOAD ? run_load(run, error) : run_operation(run, error);
}

bool files_run_step(struct drive *drive, struct thermometer thermometer, const struct step *step,
                    struct control *control, struct step_report *report, struct error *error)
{
    AUTO_FILE_SET struct file_set set = {0};
    struct file_step run = {step, control, report, thermometer,
                            .workspace = {.set = &set, .control = control}};
    control_expect_progress(control, 0);
    if (step->kind == STEP_FILES && !open_set(&set, &run, error))
        return false;
    control_note_progress(control);
    bool done =
        volume_open(&run.volume, drive, step->filesystem, error) && run_on_volume(&run, error);
    control_note_progress(control);
    struct error later;
    return volume_close(&run.volume, report->flags, done ? error : &later) && done;
}
