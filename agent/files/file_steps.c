#include "agent/files/file_steps.h"

#include <errno.h>
#include <fcntl.h>

#include "agent/engine/errand.h"
#include "agent/engine/load.h"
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
    struct volume_counters counted;
    struct workspace workspace;
};

static bool sync_volume(const struct volume *volume, struct error *error)
{
    return syncfs(volume->root) == 0 ||
           error_from_errno(error, errno, "cannot write the files back to the drive");
}

static bool count_traffic(void *context, struct tally *tally)
{
    struct file_step *run = context;
    struct volume_counters now = volume_count(&run->volume);
    bool moved = false;
    for (int direction = 0; direction < 2; direction++) {
        /* A drive that is gone counts zeros. */
        if (now.ios[direction] <= run->counted.ios[direction])
            continue;
        moved = true;
        tally->ios[direction] += now.ios[direction] - run->counted.ios[direction];
        tally->bytes[direction] += now.bytes[direction] - run->counted.bytes[direction];
        run->counted.ios[direction] = now.ios[direction];
        run->counted.bytes[direction] = now.bytes[direction];
    }
    return moved;
}

static bool do_operation(struct errand *errand, void *context, struct error *error)
{
    struct file_step *run = context;
    errand_start_clock(errand);
    if (run->step->kind == STEP_MAKE_FILESYSTEM)
        return volume_format(&run->volume, run->control, run->report->facts, error);
    if (!operations[run->step->files.operation](&run->workspace, error))
        return false;
    return sync_volume(&run->volume, error);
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

/* Committing the journal is what makes the file system discard. Each file is emptied first, because
 * XFS frees a deleted file's blocks in the background, too late for that commit. */
static bool delete_victims(void *context, const struct step *step, struct control *control,
                           struct error *error)
{
    const struct volume *volume = context;
    for (uint64_t i = 0; i < step->load.disturbance.files; i++) {
        AUTO_FREE char *name = text_format("victim-%d", (int)i);
        AUTO_CLOSE int file = openat(volume->root, name, O_WRONLY | O_TRUNC | O_CLOEXEC);
        if (file < 0 || unlinkat(volume->root, name, 0) != 0)
            return error_from_errno(error, errno, "cannot delete %s on the drive", name);
    }
    return sync_volume(volume, error);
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
    /* Writes that lengthen a file would go one at a time. */
    if (lseek(file, 0, SEEK_END) < (off_t)step.length_bytes &&
        fallocate(file, 0, 0, (off_t)step.length_bytes) != 0)
        return error_from_errno(error, errno, "cannot make room for %s on the drive",
                                step.load.file);
    struct load_target target = {.descriptor = file,
                                 .numa_node = drive_numa_node(run->volume.drive),
                                 .thermometer = run->thermometer,
                                 .stamps = drive_stamps(run->volume.drive),
                                 .disturb = delete_victims,
                                 .context = &run->volume};
    uint64_t discarded_bytes = volume_count(&run->volume).discarded_bytes;
    if (!load_run(&target, &step, run->control, run->report, error))
        return false;
    if (step.load.disturbance.kind == DISTURB_DELETE)
        json_set_count(run->report->facts, "discarded_bytes",
                       volume_count(&run->volume).discarded_bytes - discarded_bytes);
    return sync_volume(&run->volume, error);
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
    return file_set_hash(set, run->control, &hash, error) &&
           (control_stopping(run->control) || text_equal(hash.text, step->files.set_hash) ||
            error_set(error, ERROR_INVALID, "%s is not the suite's set: its hash is %s",
                      set->folder, hash.text));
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
    return volume_close(&run.volume, done ? error : &later) && done;
}
