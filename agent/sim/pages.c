#include "agent/sim/pages.h"

#include <sys/param.h>

#include "agent/sim/wear.h"

/* Cuts the range to what the check covers, and adds it to what is known, which it may overlap. */
static void add_damage(struct damage *damage, uint64_t from, uint64_t to, enum damage_kind kind)
{
    from = MAX(from - from % DAMAGE_PAGE_BYTES, damage->offset_bytes);
    to = MIN(roundup(to, DAMAGE_PAGE_BYTES), damage->offset_bytes + damage->length_bytes);
    if (from >= to)
        return;
    AUTO_FREE struct damage *more = damage_new(damage->offset_bytes, damage->length_bytes);
    damage_add(more, (struct damage_range){from, to - from, kind});
    damage_add_earlier(damage, more);
}

static void add_false_capacity(const struct model *model, struct damage *damage)
{
    const struct profile *profile = model->profile;
    uint64_t real_bytes = (uint64_t)profile->counterfeit.real_bytes;
    uint64_t end_bytes = MAX(model->pages_end_bytes, damage->offset_bytes + damage->length_bytes);
    real_bytes -= real_bytes % DAMAGE_PAGE_BYTES;
    if (real_bytes == 0 || real_bytes >= end_bytes)
        return;
    if (profile->counterfeit.wraps) {
        /* What was written last has taken the place of all before it. */
        add_damage(damage, 0, end_bytes - real_bytes, DAMAGE_MISPLACED);
        return;
    }
    add_damage(damage, real_bytes, end_bytes, DAMAGE_CORRUPT);
    damage->dropped_bytes = damage_bytes(damage, DAMAGE_CORRUPT);
}

static struct damage *find_damage(const struct model *model, const struct step *step, double idle_s)
{
    const struct profile *profile = model->profile;
    struct damage *damage = damage_new(step->offset_bytes, step->length_bytes);
    if (step->pages.spacing > 1)
        return damage;
    add_false_capacity(model, damage);
    uint64_t at = (uint64_t)profile->damage.offset_bytes;
    if (profile->damage.length_bytes > 0 && idle_s >= profile->damage.after_idle_s)
        add_damage(damage, at, at + (uint64_t)profile->damage.length_bytes, profile->damage.kind);
    /* Age shows first in the data that is never written again, at the start of the drive. */
    add_damage(damage, 0, wear_bad_pages(model) * DAMAGE_PAGE_BYTES, DAMAGE_UNREADABLE);
    return damage;
}

void sim_play_pages(struct playback *playback)
{
    const struct step *step = playback->step;
    struct step_report *report = playback->report;
    bool writes = step->kind == STEP_WRITE_PAGES;
    struct traffic traffic = {.span = {step->offset_bytes, step->length_bytes},
                              .pattern = PATTERN_SEQUENTIAL,
                              .read_share = writes ? 0 : 1,
                              .block_bytes = step->pages.block_bytes,
                              .depth = step->pages.depth};
    uint64_t bytes =
        writes ? MAX(step->pages.volume_bytes, step->length_bytes) : step->length_bytes;
    if (step->pages.spacing > 1)
        bytes = roundup(bytes / step->pages.spacing, step->pages.block_bytes);
    double idle_s = playback->model->quiet_s;
    playback_traffic(playback, &traffic, bytes, PLAYBACK_NO_LIMIT);
    if (writes) {
        playback->model->pages_end_bytes = step->offset_bytes + step->length_bytes;
        return;
    }
    AUTO_FREE struct damage *damage = find_damage(playback->model, step, idle_s);
    damage->checked_bytes = report->read_bytes;
    json_object_set_new(report->facts, "damage", damage_to_json(damage));
}
