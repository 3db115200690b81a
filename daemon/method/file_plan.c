#include "daemon/method/file_plan.h"

#include <string.h>

#include "proto/text.h"

const char *const file_plan_filesystem_words[] = {"ext4", "xfs", "btrfs", "ntfs", "exfat", NULL};

/* In the order of those words: the least that mkfs takes, and what a new one keeps for itself. */
static const struct {
    uint64_t least_bytes, fixed_bytes;
} overheads[] = {{16 * MIB, 8 * MIB},
                 {300 * MIB, 96 * MIB},
                 {128 * MIB, 96 * MIB},
                 {16 * MIB, 8 * MIB},
                 {16 * MIB, 8 * MIB}};
enum { OVERHEAD_PERCENT = 8 };

static const char *filesystem_of(const struct plan *plan)
{
    return json_get_text_or_empty(plan->settings, "filesystem");
}

void file_plan_require(struct plan *plan, uint64_t data_bytes)
{
    const char *name = filesystem_of(plan);
    if (plan->drive->filesystems[0] == '\0')
        plan_skip(plan, "This test mounts a file system, for which the agent must run as root.");
    else if (strstr(plan->drive->filesystems, name) == NULL)
        plan_skip(plan, "The bench cannot make %s: it needs mkfs.%s and the kernel's driver%s.",
                  name, name,
                  text_equal(name, "ntfs") ? " ntfs3, which Debian 12 has from Linux 6.12" : "");
    int index = text_find_word(file_plan_filesystem_words, name);
    uint64_t bytes = data_bytes / (100 - OVERHEAD_PERCENT) * 100 + overheads[index].fixed_bytes;
    bytes += plan_occupied_bytes(plan) / (100 - OVERHEAD_PERCENT) * OVERHEAD_PERCENT;
    AUTO_FREE char *what = text_format("With its %s file system the test", name);
    plan_require_room(plan, what,
                      bytes > overheads[index].least_bytes ? bytes : overheads[index].least_bytes);
}

struct step file_plan_step(const struct plan *plan, enum step_kind kind)
{
    struct step step = {.kind = kind, .sample_interval_ns = NS_PER_S};
    text_copy(step.filesystem, sizeof step.filesystem, filesystem_of(plan));
    return step;
}

void file_plan_prepare(struct plan *plan)
{
    plan_prepare_empty(plan);
    plan_step(plan, "make-filesystem", file_plan_step(plan, STEP_MAKE_FILESYSTEM));
    uint64_t occupied_bytes = plan_occupied_bytes(plan) / MIB * MIB;
    if (occupied_bytes > 0)
        plan_step(plan, "occupy",
                  file_plan_write(plan, "occupied", plan->drive->capacity_bytes, occupied_bytes));
}

struct step file_plan_load(const struct plan *plan, struct step load, const char *file,
                           uint64_t place_bytes)
{
    text_copy(load.filesystem, sizeof load.filesystem, filesystem_of(plan));
    text_copy(load.load.file, sizeof load.load.file, file);
    load.offset_bytes = place_bytes;
    return load;
}

struct step file_plan_write(const struct plan *plan, const char *file, uint64_t place_bytes,
                            uint64_t length_bytes)
{
    return file_plan_load(plan, plan_sequential_write(plan, 0, length_bytes), file, place_bytes);
}

void file_outcome_note_filesystem(const struct trial_record *record, struct outcome *outcome)
{
    const struct step_record *made = record_find(record, "make-filesystem");
    if (made == NULL)
        return;
    json_t *note = json_pack("{s:s}", "type", made->step.filesystem);
    json_object_update(note, made->report.facts);
    for (size_t i = 0; i < record->step_count; i++) {
        json_t *options = json_object_get(record->steps[i].report.facts, "mount_options");
        if (record->steps[i].step.measured && options != NULL)
            json_object_set(note, "mount_options", options);
    }
    outcome_detail(outcome, "filesystem", note);
}
