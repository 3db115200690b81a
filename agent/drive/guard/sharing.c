#include "agent/drive/guard/sharing.h"

#include "proto/clock.h"
#include "proto/text.h"
#include "proto/units.h"

/* Headers and acknowledgements take a tenth to a fifth of a link. */
static const double near_limit_share = 0.75;
/* A neighbour that takes less of the link changes little. */
static const double least_neighbour_share = 0.05;

enum direction { READING, WRITING, DIRECTIONS };

void sharing_begin_step(struct drive *drive)
{
    drive->sharing = (struct sharing){.is_loaded = true};
}

static void measure_speed(struct drive *drive, uint64_t now_ns)
{
    struct sharing *sharing = &drive->sharing;
    struct counters now;
    if (!counters_read(&drive->disk, &now))
        return;
    if (sharing->counted_ns != 0 && now_ns > sharing->counted_ns) {
        struct counters moved = counters_since(&sharing->counted, &now);
        double seconds = (double)(now_ns - sharing->counted_ns) / NS_PER_S;
        sharing->bytes_per_s[READING] = (double)moved.read.bytes / seconds;
        sharing->bytes_per_s[WRITING] = (double)moved.write.bytes / seconds;
    }
    sharing->counted = now;
    sharing->counted_ns = now_ns;
}

static bool goes_through(const struct drive *drive, const struct link_hop *hop)
{
    for (size_t i = 0; i < drive->link.hop_count; i++) {
        if (text_equal(drive->link.hops[i].place, hop->place))
            return true;
    }
    return false;
}

static double neighbours_bytes_per_s(const struct drive *drive, const struct link_hop *hop,
                                     enum direction direction)
{
    double sum = 0;
    for (size_t i = 0; i < drive->set->count; i++) {
        const struct drive *other = drive->set->drives[i];
        if (other != drive && other->sharing.is_loaded && goes_through(other, hop))
            sum += other->sharing.bytes_per_s[direction];
    }
    return sum;
}

static void judge_hop(struct drive *drive, const struct link_hop *hop, enum direction direction)
{
    struct sharing *sharing = &drive->sharing;
    double own = sharing->bytes_per_s[direction];
    double neighbours = neighbours_bytes_per_s(drive, hop, direction);
    if (own == 0 || neighbours < least_neighbour_share * hop->bytes_per_s)
        return;
    double share = (own + neighbours) / hop->bytes_per_s;
    if (share < near_limit_share || share <= sharing->fullest_share)
        return;
    sharing->fullest_share = share;
    sharing->fullest = *hop;
}

static void judge_links(struct drive *drive)
{
    for (size_t i = 0; i < drive->link.hop_count; i++) {
        for (enum direction direction = READING; direction < DIRECTIONS; direction++)
            judge_hop(drive, &drive->link.hops[i], direction);
    }
}

static bool is_watched(const struct drive *drive)
{
    return drive->sharing.is_loaded && drive->link.hop_count > 0;
}

void sharing_refresh(struct drive_set *set, uint64_t now_ns)
{
    for (size_t i = 0; i < set->count; i++) {
        if (is_watched(set->drives[i]))
            measure_speed(set->drives[i], now_ns);
    }
    for (size_t i = 0; i < set->count; i++) {
        if (is_watched(set->drives[i]))
            judge_links(set->drives[i]);
    }
}

void sharing_end_step(struct drive *drive, json_t *flags)
{
    const struct sharing *sharing = &drive->sharing;
    const struct link_hop *hop = &sharing->fullest;
    if (sharing->fullest_share > 0)
        json_add_remark(flags, "shared-link",
                        "This drive and others that worked at once filled %.0f%% of a link that "
                        "they share (%s at %s), which may have held it back.",
                        100 * sharing->fullest_share, hop->text, hop->place);
    drive->sharing = (struct sharing){0};
}
