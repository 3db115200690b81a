#include "daemon/lab/core/upkeep.h"

#include "db/drafts.h"
#include "db/results.h"
#include "db/runs.h"
#include "db/sample_levels.h"
#include "proto/log.h"
#include "proto/units.h"

#define TURN_NS (10 * NS_PER_MS)
#define ABANDONED_AFTER_NS NS_PER_MINUTE

enum { PORTIONS_FROM_RESERVE = 8 };

static bool fail_damaged_run(struct db *db, const json_t *damaged, struct error *error)
{
    int64_t run = json_get_integer(damaged, "run");
    const char *cause = json_get_text(damaged, "cause");
    log_error("run %lld failed: %s", (long long)run, cause);
    if (!db_end_run(db, run, "failed", cause, clock_wall_ms(), error))
        return false;
    if (!db_close_results(db, run, "failed", cause, "the run failed before this test", error))
        return false;
    return db_save_run_progress(db, run, NULL, NULL, error);
}

bool upkeep_work(struct lab *lab, bool only_freeing, bool *more, struct error *error)
{
    for (size_t i = 0; i < json_array_size(lab->damaged_runs); i++)
        if (!fail_damaged_run(lab->db, json_array_get(lab->damaged_runs, i), error))
            return false;
    json_array_clear(lab->damaged_runs);

    uint64_t until_ns = clock_boot_ns() + TURN_NS;
    bool drafts_are_abandoned =
        lab->drafted_ns == 0 || until_ns > lab->drafted_ns + ABANDONED_AFTER_NS;
    for (unsigned portions = 1;; portions++) {
        if (!db_sweep_samples(lab->db, more, error))
            return false;
        if (!*more && drafts_are_abandoned && !db_sweep_draft(lab->db, more, error))
            return false;
        if (!*more && !only_freeing && !db_fold_samples(lab->db, more, error))
            return false;
        if (!*more || clock_boot_ns() >= until_ns)
            return true;
        if (only_freeing && portions == PORTIONS_FROM_RESERVE)
            return true;
    }
}

static void warn(struct lab *lab, const char *event, const struct disk_space *disk)
{
    log_warning("the disk of the data folder has %s left: delete runs or traces, or make room",
                units_format_size((double)disk->free_bytes, UNITS_BINARY).text);
    json_t *notice = json_pack("{s:s}", "event", event);
    json_set_count(notice, "free_bytes", disk->free_bytes);
    json_array_append_new(lab->notices, notice);
}

enum room upkeep_watch_disk(struct lab *lab)
{
    struct disk_space disk;
    enum room room = reserve_measure(&lab->reserve, &disk);
    if (room != lab->room)
        lab->revision++;
    lab->room = room;
    /* A disk that hovers about a limit is told of once. */
    uint64_t warning_bytes = lab->reserve.warning_bytes;
    if (room == ROOM_AMPLE && disk.free_bytes > warning_bytes + warning_bytes / 10)
        lab->room_told = ROOM_AMPLE;
    if (room == ROOM_NONE && lab->room_told != ROOM_NONE) {
        warn(lab, "disk-full", &disk);
        lab->room_told = ROOM_NONE;
    } else if (room != ROOM_AMPLE && lab->room_told == ROOM_AMPLE) {
        warn(lab, "disk-low", &disk);
        lab->room_told = ROOM_LOW;
    }
    return room;
}
