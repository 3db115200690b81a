#include "agent/stamps/stamps.h"

#include <sodium.h>
#include <string.h>
#include <sys/param.h>

#include "proto/scramble.h"

void stamps_forget_all(struct stamps *stamps)
{
    stamps->count = 0;
    randombytes_buf(&stamps->key, sizeof stamps->key);
}

static void remove_range(struct stamps *stamps, size_t index)
{
    stamps->count--;
    memmove(&stamps->ranges[index], &stamps->ranges[index + 1],
            (stamps->count - index) * sizeof *stamps->ranges);
}

static uint64_t length_of(const struct stamped_range *range)
{
    return range->end_bytes - range->start_bytes;
}

static size_t find_shortest(const struct stamps *stamps)
{
    size_t shortest = 0;
    for (size_t i = 1; i < stamps->count; i++)
        if (length_of(&stamps->ranges[i]) < length_of(&stamps->ranges[shortest]))
            shortest = i;
    return shortest;
}

/* The index of the first range that ends beyond this byte of the present place. */
static size_t find_range(const struct stamps *stamps, uint64_t offset_bytes)
{
    size_t low = 0, high = stamps->count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        const struct stamped_range *range = &stamps->ranges[middle];
        bool is_before = range->place != stamps->place ? range->place < stamps->place
                                                       : range->end_bytes <= offset_bytes;
        if (is_before)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static bool starts_before(const struct stamps *stamps, size_t index, uint64_t end_bytes)
{
    return index < stamps->count && stamps->ranges[index].place == stamps->place &&
           stamps->ranges[index].start_bytes < end_bytes;
}

/* It overlaps no other. Without room, the shortest range goes unchecked from now on. */
static void insert_range(struct stamps *stamps, uint64_t start_bytes, uint64_t end_bytes,
                         uint64_t step)
{
    if (start_bytes >= end_bytes)
        return;
    if (stamps->count == STAMPS_MOST_RANGES)
        remove_range(stamps, find_shortest(stamps));
    size_t index = find_range(stamps, start_bytes);
    memmove(&stamps->ranges[index + 1], &stamps->ranges[index],
            (stamps->count - index) * sizeof *stamps->ranges);
    stamps->ranges[index] = (struct stamped_range){stamps->place, start_bytes, end_bytes, step};
    stamps->count++;
}

void stamps_forget(struct stamps *stamps, uint64_t offset_bytes, uint64_t length_bytes)
{
    uint64_t end_bytes = offset_bytes + length_bytes;
    while (length_bytes > 0) {
        size_t index = find_range(stamps, offset_bytes);
        if (!starts_before(stamps, index, end_bytes))
            return;
        struct stamped_range hit = stamps->ranges[index];
        remove_range(stamps, index);
        insert_range(stamps, hit.start_bytes, offset_bytes, hit.step);
        insert_range(stamps, end_bytes, hit.end_bytes, hit.step);
    }
}

static uint64_t place_of(const struct step *step)
{
    if (step->kind != STEP_LOAD || step->load.file[0] == '\0')
        return 0;
    uint64_t place = 0;
    for (const char *letter = step->load.file; *letter != '\0'; letter++)
        place = scramble(place + (unsigned char)*letter);
    return place | 1;
}

static void forget_destroyed(struct stamps *stamps, const struct step *step)
{
    const struct step_load *load = step_load(step);
    bool on_files = step->filesystem[0] != '\0';
    bool is_understood = load != NULL || step->kind == STEP_REPLAY || step->kind == STEP_DISCARD;
    if (!is_understood || on_files != stamps->on_files)
        stamps_forget_all(stamps);
    stamps->on_files = on_files;
    if (step->kind == STEP_DISCARD)
        stamps_forget(stamps, step->offset_bytes, step->length_bytes);
    if (load != NULL && load->disturbance.kind == DISTURB_DISCARD)
        stamps_forget(stamps, load->disturbance.offset_bytes, load->disturbance.length_bytes);
}

void stamps_begin_step(struct stamps *stamps, const struct step *step)
{
    if (stamps->step == 0)
        stamps_forget_all(stamps);
    stamps->step++;
    stamps->place = place_of(step);
    for (size_t i = 0; i < step_count_streams(step); i++)
        if (step_writes(&step[i]))
            forget_destroyed(stamps, &step[i]);
}

/* Each thread has then been through its whole slice at least once. */
static bool wrote_whole_range(const struct step *step, const struct step_report *report)
{
    const struct step_load *load = step_load(step);
    if (load == NULL || load->pattern == PATTERN_RANDOM || load->read_percent > 0)
        return false;
    if (load->shares_range || load_has_mixed_sizes(load) || load->disturbance.kind != DISTURB_NONE)
        return false;
    bool none_was_cut_short = step->duration_ns == 0 || load->threads == 1;
    return none_was_cut_short && load->limit_bytes >= step->length_bytes &&
           report->write_bytes >= load->limit_bytes;
}

void stamps_end_step(struct stamps *stamps, const struct step *step,
                     const struct step_report *report)
{
    if (step->kind == STEP_LOAD && step->load.disturbance.kind == DISTURB_DELETE)
        stamps_forget_all(stamps);
    for (size_t i = 0; i < step_count_streams(step); i++) {
        if (!wrote_whole_range(&step[i], &report[i]))
            continue;
        uint64_t start_bytes = stamps->place == 0 ? step[i].offset_bytes : 0;
        stamps_forget(stamps, start_bytes, step[i].length_bytes);
        insert_range(stamps, start_bytes, start_bytes + step[i].length_bytes, stamps->step);
    }
}

static uint64_t mask_at(const struct stamps *stamps, uint64_t offset_bytes)
{
    return scramble((stamps->key ^ stamps->place) + offset_bytes);
}

/* A stamp is one aligned word, so a read that races a write of its page gets the old or the new. */
void stamps_put(const struct stamps *stamps, char *buffer, uint64_t offset_bytes,
                uint64_t length_bytes)
{
    for (uint64_t at = -offset_bytes % STAMP_PAGE_BYTES; at < length_bytes;
         at += STAMP_PAGE_BYTES) {
        uint64_t stamp = mask_at(stamps, offset_bytes + at) ^ stamps->step;
        memcpy(buffer + at, &stamp, sizeof stamp);
    }
}

void stamps_check(const struct stamps *stamps, const char *buffer, uint64_t offset_bytes,
                  uint64_t length_bytes, struct spot_checks *checks)
{
    uint64_t at = -offset_bytes % STAMP_PAGE_BYTES;
    if (at >= length_bytes)
        return;
    uint64_t pages = howmany(length_bytes - at, STAMP_PAGE_BYTES);
    if (pages > 1) {
        uint64_t dice = offset_bytes + checks->checked;
        at += scramble_roll(&dice, pages) * STAMP_PAGE_BYTES;
    }
    uint64_t page_bytes = offset_bytes + at;
    size_t index = find_range(stamps, page_bytes);
    if (!starts_before(stamps, index, page_bytes + 1))
        return;
    uint64_t stamp;
    memcpy(&stamp, buffer + at, sizeof stamp);
    uint64_t step = stamp ^ mask_at(stamps, page_bytes);
    checks->checked++;
    if (step >= stamps->ranges[index].step && step <= stamps->step)
        return;
    spot_checks_add(checks, &(struct spot_checks){.wrong = 1,
                                                  .stale = step < stamps->step,
                                                  .wrong_offset_bytes = page_bytes});
}
