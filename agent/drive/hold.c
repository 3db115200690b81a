#include "agent/drive/hold.h"

#include "agent/drive/control/tuning.h"
#include "agent/drive/guard/incidents.h"
#include "agent/drive/kernel/inhibitor.h"
#include "proto/clock.h"
#include "proto/log.h"

/* A desktop that has long been idle sleeps at once, even in the moment before the next run. */
#define AWAKE_AFTER_RUN_NS NS_PER_MINUTE

static void keep_bench_awake(struct drive *drive)
{
    struct error error;
    struct path reason = path_format("A test is running on %s", drive->job.disk.node.text);
    drive->inhibitor = inhibitor_take(drive->set->settings.root, reason.text, &error);
    if (drive->inhibitor < 0 && error.kind != ERROR_NOT_FOUND)
        log_warning("cannot keep the bench from sleeping during the run: %s", error.message);
}

void hold_begin(struct drive *drive)
{
    if (!drive->is_held && drive->inhibitor < 0)
        keep_bench_awake(drive);
    drive->is_held = true;
    tuning_prepare(drive);
    tuning_shape_requests(drive, &drive->job.disk, true);
    incidents_begin_job(drive);
}

void hold_end(struct drive *drive)
{
    if (!drive->is_held)
        return;
    drive->is_held = false;
    tuning_restore(drive);
    incidents_close(drive);
    drive->awake_until_ns = clock_boot_ns() + AWAKE_AFTER_RUN_NS;
}

void hold_let_bench_sleep(struct drive *drive, uint64_t now_ns)
{
    if (drive->in_job || drive->is_held || now_ns < drive->awake_until_ns)
        return;
    descriptor_release(&drive->inhibitor);
    drive->inhibitor = -1;
}
