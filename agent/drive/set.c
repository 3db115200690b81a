#include <sodium.h>

#include "agent/drive/control/tuning.h"
#include "agent/drive/guard/consent.h"
#include "agent/drive/guard/incidents.h"
#include "agent/drive/guard/sharing.h"
#include "agent/drive/guard/watch.h"
#include "agent/drive/hold.h"
#include "agent/drive/identity/facts.h"
#include "agent/drive/identity/scan.h"
#include "agent/drive/offers.h"
#include "proto/clock.h"
#include "proto/log.h"
#include "proto/text.h"

/* A new drive is kept back for this long while it is examined, rather than shown as refused. */
#define FIRST_VERDICT_NS (10 * NS_PER_S)
#define CLOSE_WAIT_NS (2 * NS_PER_S)

/* A new firmware or sensor shows in no census. */
enum { REFRESHES_PER_SCAN = 10 };

static void scan(struct drive_set *set)
{
    AUTO_BUFFER struct buffer census = {0};
    disk_census(set->settings.root, &census);
    if (set->refreshes++ % REFRESHES_PER_SCAN != 0 &&
        text_equal(buffer_text(&census), buffer_text(&set->census)))
        return;
    buffer_truncate(&set->census, 0);
    buffer_add_text(&set->census, buffer_text(&census));
    disk_list_free(&set->disks);
    set->disks = disk_scan(set->settings.root);
    ledger_note_shared_serials(&set->ledger, &set->disks);
}

static void update(struct drive_set *set)
{
    offers_match(set);
    consent_drop_absent_admissions(set);
    for (size_t i = 0; i < set->count; i++) {
        watch_refresh(set->drives[i]);
        hold_let_bench_sleep(set->drives[i], clock_boot_ns());
    }
}

/* A drive without a sound serial is known only on its own bench. */
static struct path key_of(const struct drive *drive)
{
    if (text_equal(drive->id.text, drive->disk.by_serial.text))
        return path_format("serial:%s", drive->id.text);
    return path_format("place:%s:%s", drive->set->settings.bench, drive->id.text);
}

/* So that the daemon need not wait out a pause that is void. */
static void describe_spoiling(const struct drive *drive, json_t *json)
{
    struct error sleep;
    const char *reason = drive->spoiled;
    if (reason[0] == '\0' && incidents_slept_in_pause(drive, &sleep))
        reason = sleep.message;
    if (drive->last_job == 0 || reason[0] == '\0')
        return;
    json_set_count(json, "spoiled_job", drive->last_job);
    json_set_text(json, "spoiled_reason", reason);
    json_set_flag(json, "was_written", drive->was_written);
}

static json_t *describe_drive(struct drive *drive)
{
    struct error refusal;
    bool ready = watch_verdict(drive, &refusal);
    json_t *json = facts_identity(&drive->disk);
    json_set_text(json, "key", key_of(drive).text);
    json_set_text(json, "path", drive->path.text);
    json_set_text(json, "state", ready ? "ready" : "refused");
    json_set_text(json, "reason", ready ? NULL : refusal.message);
    json_set_flag(json, "read_only", drive->disk.read_only);
    json_set_flag(json, "admittable", watch_is_admittable(drive));
    json_object_set_new(json, "traits", traits_to_json(&drive->traits));
    json_object_set_new(json, "facts", json_deep_copy(drive->facts));
    describe_spoiling(drive, json);
    return json;
}

static bool awaits_first_verdict(const struct drive *drive)
{
    return drive->examining && drive->signatures == NULL && !drive->listed &&
           clock_boot_ns() < drive->appeared_ns + FIRST_VERDICT_NS;
}

static json_t *describe(struct drive_set *set)
{
    json_t *list = json_array();
    for (size_t i = 0; i < set->count; i++) {
        struct drive *drive = set->drives[i];
        drive->listed = drive->present && !awaits_first_verdict(drive);
        if (drive->listed)
            json_array_append_new(list, describe_drive(drive));
    }
    return list;
}

static bool start(struct drive_set *set, struct error *error)
{
    LOCK_SET(set);
    if (sodium_init() < 0)
        return error_set(error, ERROR_SYSTEM, "cannot start libsodium");
    if (!ledger_load(&set->ledger, set->settings.state, error))
        return false;
    tuning_restore_all(set);
    scan(set);
    if (!offers_start(set, error))
        return false;
    update(set);
    uint64_t deadline_ns = clock_boot_ns() + FIRST_VERDICT_NS;
    for (size_t i = 0; i < set->count; i++)
        watch_wait(set->drives[i], deadline_ns);
    set->described = describe(set);
    return ledger_save(&set->ledger, error);
}

struct drive_set *drive_set_open(const struct drive_settings *settings, struct error *error)
{
    struct drive_set *set = memory_new(1, sizeof *set);
    set->settings = *settings;
    if (set->settings.root == NULL)
        set->settings.root = "";
    pthread_mutex_init(&set->lock, NULL);
    pthread_cond_init(&set->released, NULL);
    if (start(set, error))
        return set;
    drive_set_close(set);
    return NULL;
}

bool drive_set_refresh(struct drive_set *set)
{
    LOCK_SET(set);
    struct error error;
    scan(set);
    update(set);
    sharing_refresh(set, clock_boot_ns());
    bool could_not_save = !ledger_save(&set->ledger, &error);
    if (could_not_save && !set->could_not_save)
        log_warning("%s", error.message);
    set->could_not_save = could_not_save;
    json_auto_t *before = set->described;
    set->described = describe(set);
    return !json_equal(before, set->described);
}

json_t *drive_set_describe(struct drive_set *set)
{
    LOCK_SET(set);
    return describe(set);
}

static struct drive *find(struct drive_set *set, const char *key)
{
    for (size_t i = 0; i < set->count; i++) {
        if (set->drives[i]->present && text_equal(key_of(set->drives[i]).text, key))
            return set->drives[i];
    }
    return NULL;
}

struct drive *drive_set_find(struct drive_set *set, const char *key)
{
    LOCK_SET(set);
    return find(set, key);
}

bool drive_set_admit(struct drive_set *set, const char *key, const char *serial,
                     struct error *error)
{
    LOCK_SET(set);
    struct drive *drive = find(set, key);
    if (drive == NULL || drive->offer != OFFER_BAY)
        return error_set(error, ERROR_NOT_FOUND, "the drive to admit is not in a bay");
    if (!text_equal(drive->disk.serial.text, serial != NULL ? serial : ""))
        return error_set(error, ERROR_CONFLICT, "the drive at %s has the serial \"%s\"",
                         drive->path.text, drive->disk.serial.text);
    if (!watch_is_admittable(drive))
        return watch_verdict(drive, error);
    consent_admit(drive);
    return ledger_save(&set->ledger, error);
}

void drive_set_release(struct drive_set *set, const char *key)
{
    LOCK_SET(set);
    struct drive *drive = find(set, key);
    if (drive != NULL)
        watch_let_go(drive);
}

static bool wait_for_examinations(struct drive_set *set)
{
    LOCK_SET(set);
    uint64_t deadline_ns = clock_boot_ns() + CLOSE_WAIT_NS;
    for (size_t i = 0; i < set->count; i++) {
        if (!watch_wait(set->drives[i], deadline_ns))
            return false;
    }
    return true;
}

void drive_set_close(struct drive_set *set)
{
    /* A thread that hangs on a drive may yet come back to the set, so that is left in place. */
    if (set == NULL || !wait_for_examinations(set))
        return;
    for (size_t i = 0; i < set->count; i++) {
        hold_end(set->drives[i]);
        descriptor_release(&set->drives[i]->inhibitor);
        descriptor_release(&set->drives[i]->descriptor);
        json_decref(set->drives[i]->signatures);
        json_decref(set->drives[i]->facts);
        free(set->drives[i]);
    }
    free(set->drives);
    json_decref(set->described);
    buffer_free(&set->census);
    disk_list_free(&set->disks);
    ledger_free(&set->ledger);
    pthread_cond_destroy(&set->released);
    pthread_mutex_destroy(&set->lock);
    free(set);
}

struct drive_traits drive_get_traits(struct drive *drive)
{
    LOCK_SET(drive->set);
    return drive->traits;
}

int drive_numa_node(struct drive *drive)
{
    LOCK_SET(drive->set);
    return facts_numa_node(&drive->disk);
}

uint64_t drive_pause_left_ns(struct drive *drive, uint64_t pause_ns)
{
    LOCK_SET(drive->set);
    uint64_t passed_ns = clock_boot_ns() - drive->last_job_ended_ns;
    bool is_void = drive->last_job == 0 || drive->spoiled[0] != '\0';
    return is_void || passed_ns >= pause_ns ? 0 : pause_ns - passed_ns;
}
