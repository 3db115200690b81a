#include "agent/files/deletion.h"

#include <errno.h>
#include <fcntl.h>

#include "proto/clock.h"
#include "proto/text.h"

static const uint64_t looking_period_ns = 10 * NS_PER_MS;
static const uint64_t quiet_for_ns = NS_PER_S;

/* Each file is emptied first, because XFS frees a deleted file's blocks in the background, too late
 * for the commit that follows. */
static bool delete_victims(const struct volume *volume, uint64_t count, struct error *error)
{
    for (uint64_t i = 0; i < count; i++) {
        AUTO_FREE char *name = text_format("victim-%d", (int)i);
        AUTO_CLOSE int file = openat(volume->root, name, O_WRONLY | O_TRUNC | O_CLOEXEC);
        if (file < 0 || unlinkat(volume->root, name, 0) != 0)
            return error_from_errno(error, errno, "cannot delete %s on the drive", name);
    }
    return true;
}

/* ext4 and XFS only queue their discards at the commit. Gives the time of the last one. */
static uint64_t await_discards(const struct volume *volume, struct control *control)
{
    uint64_t discarded_bytes = volume_count(volume).discard_bytes;
    uint64_t last_ns = clock_boot_ns(), busy_ns = last_ns;
    while (clock_boot_ns() < busy_ns + quiet_for_ns) {
        if (!control_sleep_until(control, clock_boot_ns() + looking_period_ns))
            break;
        /* One discard may take seconds, and is counted when it ends. */
        bool is_pending = counters_await_writes(&volume->queues);
        uint64_t now_bytes = volume_count(volume).discard_bytes;
        bool has_risen = now_bytes > discarded_bytes;
        discarded_bytes = now_bytes;
        if (has_risen)
            last_ns = clock_boot_ns();
        if (has_risen || is_pending)
            busy_ns = clock_boot_ns();
    }
    return last_ns;
}

bool deletion_run(void *context, const struct step *step, struct control *control,
                  struct error *error)
{
    struct deletion *deletion = context;
    uint64_t began_ns = clock_boot_ns();
    if (!delete_victims(deletion->volume, step->load.disturbance.files, error))
        return false;
    /* Committing the journal is what makes the file system discard. */
    if (!volume_sync(deletion->volume, error))
        return false;
    deletion->length_ns = await_discards(deletion->volume, control) - began_ns;
    return true;
}

void deletion_end_event(const struct deletion *deletion, struct step_report *report)
{
    uint64_t start_ns = 0;
    if (!step_report_find_event(report, "trim-start", &start_ns))
        return;
    size_t index;
    json_t *event;
    json_array_foreach (report->events, index, event) {
        if (text_equal(json_get_text(event, "name"), "trim-end"))
            json_set_count(event, "t_ns", start_ns + deletion->length_ns);
    }
}
