#include "agent/drive/guard/consent.h"

#include <inttypes.h>

#include "agent/drive/guard/signatures.h"
#include "proto/text.h"

/* Without a serial to go by, only the same plugging-in is surely the same drive. */
static struct path plugging_of(const struct drive *drive)
{
    const struct drive_set *set = drive->set;
    if (ledger_trusts_serial(&set->ledger, &drive->disk) && !drive->disk.serial_is_bridges)
        return (struct path){0};
    return path_format("%s %" PRIu64,
                       sysfs_text(set->settings.root, "proc/sys/kernel/random/boot_id").text,
                       drive->disk.instance);
}

static json_t *admission_of(const struct drive *drive)
{
    json_t *entry = json_object_get(drive->set->ledger.drives, drive->id.text);
    json_t *admission = json_object_get(entry, "admission");
    return text_equal(json_get_text(admission, "plugging"), plugging_of(drive).text) ? admission
                                                                                     : NULL;
}

/* A new list of every consent that is bound to the drive, spent or not. */
static json_t *consents_of(const struct drive *drive)
{
    const struct ledger *ledger = &drive->set->ledger;
    json_t *list = json_array(), *consent;
    const char *name;
    json_object_foreach (ledger->consents, name, consent) {
        if (ledger_is_bound_to(ledger, consent, &drive->disk))
            json_array_append(list, consent);
    }
    if (drive->offer == OFFER_BAY && admission_of(drive) != NULL)
        json_array_append(list, admission_of(drive));
    return list;
}

void consent_note_signatures(struct drive *drive, json_t *signatures)
{
    json_decref(drive->signatures);
    drive->signatures = signatures;
    json_auto_t *consents = consents_of(drive);
    for (size_t i = 0; signatures != NULL && i < json_array_size(consents); i++) {
        json_t *consent = json_array_get(consents, i);
        if (json_object_get(consent, "covers") == NULL)
            json_object_set_new(consent, "covers", json_deep_copy(signatures));
    }
}

bool consent_check(struct drive *drive, struct error *error)
{
    json_auto_t *consents = consents_of(drive), *covered = json_array();
    for (size_t i = 0; i < json_array_size(consents); i++)
        json_array_extend(covered, json_object_get(json_array_get(consents, i), "covers"));
    const json_t *foreign =
        ledger_find_foreign(&drive->set->ledger, drive->id.text, drive->signatures, covered);
    if (foreign == NULL) {
        if (drive->offer != OFFER_BAY || admission_of(drive) != NULL)
            return true;
        return error_set(error, ERROR_CONFLICT,
                         "it is in a bay, and waits for an operator to admit it by its serial");
    }
    const char *remedy = "start the agent with --erase for it to overwrite that";
    if (drive->offer == OFFER_BAY)
        remedy = "an operator may admit it by its serial, which consents to erasing that";
    else if (json_array_size(consents) > 0)
        remedy = "that is newer than the consent of --erase, which `ssdlab-agent forget` renews";
    AUTO_FREE char *what = signature_describe(foreign);
    return error_set(error, ERROR_CONFLICT, "it holds %s; %s", what, remedy);
}

void consent_admit(struct drive *drive)
{
    json_object_set_new(ledger_entry(&drive->set->ledger, drive->id.text), "admission",
                        json_pack("{ss so}", "plugging", plugging_of(drive).text, "covers",
                                  json_deep_copy(drive->signatures)));
}

static bool is_in_bay(const struct drive_set *set, const char *id)
{
    for (size_t i = 0; i < set->count; i++) {
        const struct drive *drive = set->drives[i];
        if (text_equal(drive->id.text, id))
            return drive->present && drive->offer == OFFER_BAY;
    }
    return false;
}

void consent_drop_absent_admissions(struct drive_set *set)
{
    const char *id;
    json_t *entry;
    json_object_foreach (set->ledger.drives, id, entry) {
        if (!is_in_bay(set, id))
            json_object_del(entry, "admission");
    }
}

void consent_spend(struct drive *drive)
{
    json_auto_t *consents = consents_of(drive);
    for (size_t i = 0; i < json_array_size(consents); i++)
        json_object_set_new(json_array_get(consents, i), "covers", json_array());
}
