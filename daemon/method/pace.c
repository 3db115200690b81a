#include "daemon/method/pace.h"

#include <math.h>

#include "proto/clock.h"
#include "proto/features.h"
#include "proto/text.h"
#include "proto/units.h"

#define LARGE_BLOCK_BYTES (128 * KIB)
#define SMALL_BLOCK_BYTES (8 * KIB)
enum { DEEP_QUEUE = 16 };

/* Makers claim the speed of the cache, and a run writes mostly past it. */
static const double SUSTAINED_SHARE_OF_CLAIM = 0.5;

/* The last is for any other interface. */
static const struct typical_drive {
    const char *interface, *name;
    double rates[PACE_DIRECTION_COUNT][PACE_LOAD_COUNT];
} typical_drives[] = {
    {"nvme", "NVMe", {{2500.0 * MIB, 300000, 15000}, {1000.0 * MIB, 150000, 45000}}},
    {"usb", "USB", {{400.0 * MIB, 30000, 5000}, {300.0 * MIB, 20000, 10000}}},
    {"sata", "SATA", {{450.0 * MIB, 60000, 15000}, {450.0 * MIB, 60000, 15000}}},
};

static const struct typical_drive *find_typical(const char *interface)
{
    const struct typical_drive *drive = typical_drives;
    const struct typical_drive *last = &typical_drives[COUNT_OF(typical_drives) - 1];
    while (drive < last && !text_equal(drive->interface, interface))
        drive++;
    return drive;
}

struct drive_pace pace_of_interface(const char *interface)
{
    const struct typical_drive *typical = find_typical(interface);
    struct drive_pace pace = {0};
    for (int direction = 0; direction < PACE_DIRECTION_COUNT; direction++)
        for (int load = 0; load < PACE_LOAD_COUNT; load++)
            pace.rates[direction][load].assumed = typical->rates[direction][load];
    return pace;
}

const char *pace_typical_name(const char *interface)
{
    return find_typical(interface)->name;
}

void pace_take_claims(struct drive_pace *pace, const json_t *sheet)
{
    static const struct {
        const char *key;
        enum pace_direction direction;
        enum pace_load load;
    } claims[] = {
        {"claimed_read_bytes_per_s", PACE_READS, PACE_LARGE},
        {"claimed_write_bytes_per_s", PACE_WRITES, PACE_LARGE},
        {"claimed_read_iops", PACE_READS, PACE_QUEUED},
        {"claimed_write_iops", PACE_WRITES, PACE_QUEUED},
    };
    for (size_t i = 0; i < COUNT_OF(claims); i++) {
        double claimed = json_get_number(sheet, claims[i].key);
        if (isnan(claimed))
            continue;
        double share = claims[i].direction == PACE_WRITES ? SUSTAINED_SHARE_OF_CLAIM : 1;
        pace->rates[claims[i].direction][claims[i].load].assumed = share * claimed;
    }
}

/* PACE_LOAD_COUNT for a load that is none of them. */
static enum pace_load classify(const struct step_load *load)
{
    uint64_t in_flight = load->depth * load->threads;
    if (load->block_bytes >= LARGE_BLOCK_BYTES)
        return PACE_LARGE;
    if (load->block_bytes > SMALL_BLOCK_BYTES || load->pattern != PATTERN_RANDOM)
        return PACE_LOAD_COUNT;
    if (in_flight == 1)
        return PACE_SINGLE;
    return in_flight >= DEEP_QUEUE ? PACE_QUEUED : PACE_LOAD_COUNT;
}

void pace_learn_step(struct drive_pace *pace, const struct step *step, uint64_t elapsed_ns,
                     uint64_t moved_bytes)
{
    const struct step_load *load = step_load(step);
    if (load == NULL || moved_bytes == 0 || step_needs(step) != 0)
        return;
    enum pace_load class = classify(load);
    bool is_mixed = load->read_percent > 0 && load->read_percent < 100;
    if (class == PACE_LOAD_COUNT || is_mixed)
        return;
    struct pace_rate *rate = &pace->rates[load->read_percent > 0 ? PACE_READS : PACE_WRITES][class];
    rate->amount += (double)moved_bytes / (class == PACE_LARGE ? 1 : (double)load->block_bytes);
    rate->seconds += (double)elapsed_ns / NS_PER_S;
}

void pace_learn_job(struct drive_pace *pace, const char *steps, uint64_t elapsed_ns,
                    uint64_t write_bytes)
{
    if (pace->jobs == NULL)
        pace->jobs = json_object();
    const json_t *before = json_object_get(pace->jobs, steps);
    json_t *totals = json_object();
    json_set_count(totals, "count", json_get_count(before, "count") + 1);
    json_set_count(totals, "elapsed_ns", json_get_count(before, "elapsed_ns") + elapsed_ns);
    json_set_count(totals, "write_bytes", json_get_count(before, "write_bytes") + write_bytes);
    json_object_set_new(pace->jobs, steps, totals);
}

void pace_free(struct drive_pace *pace)
{
    json_decref(TAKE(pace->jobs));
}

double pace_rate(const struct drive_pace *pace, enum pace_direction direction, enum pace_load load)
{
    if (pace == NULL)
        return find_typical(NULL)->rates[direction][load];
    const struct pace_rate *rate = &pace->rates[direction][load];
    return fmax(1, rate->seconds > 0 ? rate->amount / rate->seconds : rate->assumed);
}

static double one_way_bytes_per_s(const struct drive_pace *pace, enum pace_direction direction,
                                  const struct step_load *load)
{
    double in_flight = (double)(load->depth * load->threads);
    double iops = fmin(pace_rate(pace, direction, PACE_QUEUED),
                       pace_rate(pace, direction, PACE_SINGLE) * in_flight);
    return fmax(1, fmin(pace_rate(pace, direction, PACE_LARGE), iops * load_mean_bytes(load)));
}

double pace_bytes_per_s(const struct drive_pace *pace, const struct step_load *load)
{
    double reads = (double)load->read_percent / 100;
    double most = 1 / (reads / one_way_bytes_per_s(pace, PACE_READS, load) +
                       (1 - reads) / one_way_bytes_per_s(pace, PACE_WRITES, load));
    return load_has_rate(load) ? fmin(most, load_offered_iops(load) * load_mean_bytes(load)) : most;
}

double pace_seconds_for(const struct drive_pace *pace, uint64_t requests, uint64_t read_bytes,
                        uint64_t write_bytes)
{
    return (double)requests / pace_rate(pace, PACE_READS, PACE_SINGLE) +
           (double)read_bytes / pace_rate(pace, PACE_READS, PACE_LARGE) +
           (double)write_bytes / pace_rate(pace, PACE_WRITES, PACE_LARGE);
}

void pace_recall_job(const struct drive_pace *pace, struct planned_job *job)
{
    if (pace == NULL || pace->jobs == NULL)
        return;
    json_auto_t *steps = planned_steps_to_json(job);
    AUTO_FREE char *text = json_canonical(steps);
    const json_t *totals = json_object_get(pace->jobs, text);
    uint64_t count = json_get_count(totals, "count");
    if (count == 0)
        return;
    job->expected_ns = json_get_count(totals, "elapsed_ns") / count;
    job->write_bytes = json_get_count(totals, "write_bytes") / count;
}
