#include "agent/drive/offers.h"

#include <string.h>

#include "agent/drive/guard/watch.h"
#include "agent/drive/identity/facts.h"
#include "agent/drive/identity/scan.h"
#include "proto/log.h"
#include "proto/text.h"

static const char serial_prefix[] = "serial:";

static bool list_has(const struct text_list *list, const char *text)
{
    for (size_t i = 0; i < list->count; i++) {
        if (text_equal(list->items[i], text))
            return true;
    }
    return false;
}

/* Unlike a kernel name, these mean the same drive whenever it comes. */
static bool names_one_drive(const char *name)
{
    return text_starts_with(name, serial_prefix) || text_starts_with(name, "/dev/disk/by-id/");
}

static bool look_up(const struct drive_set *set, const char *name, struct disk *disk,
                    struct error *error)
{
    if (!text_starts_with(name, serial_prefix))
        return disk_at_path(set->settings.root, name, disk, error);
    const char *serial = name + strlen(serial_prefix);
    if (serial[0] == '\0')
        return error_set(error, ERROR_INVALID, "the serial is missing");
    size_t matches = 0;
    for (size_t i = 0; i < set->disks.count; i++) {
        if (text_equal(set->disks.items[i].serial.text, serial) && matches++ == 0)
            *disk = set->disks.items[i];
    }
    if (matches > 1)
        return error_set(error, ERROR_CONFLICT, "%zu disks have this serial; name one by its path",
                         matches);
    if (matches == 1)
        return true;
    return error_set(error, ERROR_NOT_FOUND, "no disk has this serial");
}

static void bind_name(json_t *bindings, const char *name, const struct disk *disk)
{
    json_t *binding = json_object();
    ledger_bind(binding, disk);
    json_object_set_new(bindings, name, binding);
}

static bool is_named(const struct drive_set *set, const struct disk *disk)
{
    for (size_t i = 0; i < set->settings.drives.count; i++) {
        json_t *binding = json_object_get(set->ledger.bindings, set->settings.drives.items[i]);
        if (ledger_is_bound_to(&set->ledger, binding, disk))
            return true;
    }
    return false;
}

static bool bind_drive(struct drive_set *set, const char *name, struct error *error)
{
    struct disk disk;
    if (json_object_get(set->ledger.bindings, name) != NULL)
        return true;
    if (!look_up(set, name, &disk, error))
        return false;
    bind_name(set->ledger.bindings, name, &disk);
    return true;
}

static bool bind_consent(struct drive_set *set, const char *name, struct error *error)
{
    struct disk disk;
    if (json_object_get(set->ledger.consents, name) != NULL)
        return true;
    if (!look_up(set, name, &disk, error))
        return false;
    /* If names have moved, nobody can tell which of the two drives is meant. */
    const json_t *binding = json_object_get(set->ledger.bindings, name);
    if (binding != NULL && !ledger_is_bound_to(&set->ledger, binding, &disk))
        return error_set(error, ERROR_CONFLICT,
                         "this is no longer the drive that was first seen there");
    if (!is_named(set, &disk))
        return error_set(error, ERROR_INVALID, "it is not one of the drives given with --drive");
    bind_name(set->ledger.consents, name, &disk);
    return true;
}

static bool start_drive(struct drive_set *set, const char *name, struct error *error)
{
    if (!text_is_utf8(name, strlen(name)))
        return error_set(error, ERROR_INVALID, "the name of a drive must be UTF-8");
    if (bind_drive(set, name, error))
        return true;
    if (error->kind != ERROR_NOT_FOUND || !names_one_drive(name))
        return error_prefix(error, "--drive %s", name);
    log_warning("--drive %s is not plugged in; waiting for it", name);
    return true;
}

static bool start_consent(struct drive_set *set, const char *name, struct error *error)
{
    if (bind_consent(set, name, error))
        return true;
    if (!list_has(&set->settings.drives, name))
        return error_prefix(error, "--erase %s", name);
    log_warning("--erase %s has no effect for now: %s", name, error->message);
    return true;
}

bool offers_start(struct drive_set *set, struct error *error)
{
    const struct drive_settings *settings = &set->settings;
    const char *name;
    json_t *consent;
    void *next;
    json_object_foreach_safe (set->ledger.consents, next, name, consent) {
        if (!list_has(&settings->erase, name))
            json_object_del(set->ledger.consents, name);
    }
    for (size_t i = 0; i < settings->drives.count; i++) {
        if (!start_drive(set, settings->drives.items[i], error))
            return false;
    }
    for (size_t i = 0; i < settings->erase.count; i++) {
        if (!start_consent(set, settings->erase.items[i], error))
            return false;
    }
    return true;
}

static struct drive *drive_with_id(struct drive_set *set, struct disk_id id)
{
    for (size_t i = 0; i < set->count; i++) {
        if (text_equal(set->drives[i]->id.text, id.text))
            return set->drives[i];
    }
    struct drive *drive = memory_new(1, sizeof *drive);
    drive->set = set;
    drive->id = id;
    drive->descriptor = -1;
    drive->inhibitor = -1;
    drive->incidents.reader.log = -1;
    *ARRAY_APPEND(set->drives, set->count) = drive;
    return drive;
}

/* name is the flag that leads to it at present, or NULL. */
static void offer_disk(struct drive_set *set, const struct disk *disk, enum offer offer,
                       const char *name)
{
    struct drive *drive = drive_with_id(set, ledger_id(&set->ledger, disk));
    if (drive->found && (offer <= drive->offer || !disk_is_same(&drive->disk, disk)))
        return;
    if (drive->present && !disk_is_same(&drive->disk, disk))
        watch_note_gone(drive);
    drive->found = true;
    drive->offer = offer;
    drive->disk = *disk;
    drive->path = path_format("%s", name != NULL && !text_starts_with(name, serial_prefix)
                                        ? name
                                        : disk->node.text + strlen(set->settings.root));
    drive->traits = facts_traits(set->settings.root, disk);
    if (!drive->present)
        watch_note_arrival(drive);
    drive->traits.can_discard |= drive->unmap_bytes > 0;
}

/* Keeps the place up to date, which decides if a drive with the same serial ever turns up. */
static void follow(struct ledger *ledger, json_t *bindings, const struct disk *disk)
{
    const char *name;
    json_t *binding;
    json_object_foreach (bindings, name, binding) {
        if (ledger_is_bound_to(ledger, binding, disk))
            ledger_bind(binding, disk);
    }
}

static void match_name(struct drive_set *set, const char *name)
{
    struct error error;
    struct disk there;
    const json_t *binding = json_object_get(set->ledger.bindings, name);
    if (binding == NULL)
        return;
    if (look_up(set, name, &there, &error)) {
        bool is_bound = ledger_is_bound_to(&set->ledger, binding, &there);
        offer_disk(set, &there, is_bound ? OFFER_NAMED : OFFER_STRANGER, name);
        if (is_bound)
            return;
    }
    for (size_t i = 0; i < set->disks.count; i++) {
        if (ledger_is_bound_to(&set->ledger, binding, &set->disks.items[i]))
            offer_disk(set, &set->disks.items[i], OFFER_NAMED, NULL);
    }
}

static void match_bay(struct drive_set *set, const char *bay)
{
    const char *port = path_last_part(bay);
    struct path link = path_format("%s/dev/disk/by-path/%s", set->settings.root, port);
    struct path target = path_resolve(link.text);
    for (size_t i = 0; i < set->disks.count; i++) {
        const struct disk *disk = &set->disks.items[i];
        if (text_equal(disk->port.text, port) || text_equal(disk->node.text, target.text))
            offer_disk(set, disk, OFFER_BAY, NULL);
    }
}

/* A kernel name that was empty at the start could come to mean any disk, so it is never bound late.
 */
static void bind_latecomers(struct drive_set *set)
{
    struct error error;
    for (size_t i = 0; i < set->settings.drives.count; i++) {
        const char *name = set->settings.drives.items[i];
        if (names_one_drive(name) && bind_drive(set, name, &error) &&
            list_has(&set->settings.erase, name))
            bind_consent(set, name, &error);
    }
}

void offers_match(struct drive_set *set)
{
    for (size_t i = 0; i < set->count; i++)
        set->drives[i]->found = false;
    bind_latecomers(set);
    for (size_t i = 0; i < set->disks.count; i++) {
        follow(&set->ledger, set->ledger.bindings, &set->disks.items[i]);
        follow(&set->ledger, set->ledger.consents, &set->disks.items[i]);
    }
    for (size_t i = 0; i < set->settings.drives.count; i++)
        match_name(set, set->settings.drives.items[i]);
    for (size_t i = 0; i < set->settings.bays.count; i++)
        match_bay(set, set->settings.bays.items[i]);
    for (size_t i = 0; i < set->count; i++) {
        if (set->drives[i]->present && !set->drives[i]->found)
            watch_note_gone(set->drives[i]);
    }
}

bool drive_forget(const char *state, const char *name, struct error *error)
{
    AUTO_LEDGER struct ledger ledger = {0};
    if (!ledger_load(&ledger, state, error))
        return false;
    bool was_bound = json_object_del(ledger.bindings, name) == 0;
    bool had_consent = json_object_del(ledger.consents, name) == 0;
    if (!was_bound && !had_consent)
        return error_set(error, ERROR_NOT_FOUND, "no drive is remembered under %s", name);
    return ledger_save(&ledger, error);
}
