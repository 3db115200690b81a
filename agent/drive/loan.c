/* A drive on loan to mkfs and to a file system. */
#include <fcntl.h>
#include <sodium.h>

#include "agent/drive/control/tuning.h"
#include "agent/drive/guard/account.h"
#include "agent/drive/guard/inspect.h"
#include "agent/drive/guard/usage.h"
#include "agent/drive/identity/scan.h"
#include "proto/text.h"

enum { CLAIM_TRIES = 50, CLAIM_RETRY_US = 100000 };

bool drive_reserve_uuid(struct drive *drive, struct uuid *uuid, struct error *error)
{
    snprintf(uuid->text, sizeof uuid->text, "%08x-%04x-4%03x-8%03x-%04x%08x", randombytes_random(),
             randombytes_uniform(0x10000), randombytes_uniform(0x1000), randombytes_uniform(0x1000),
             randombytes_uniform(0x10000), randombytes_random());
    LOCK_SET(drive->set);
    ledger_note_filesystem(&drive->set->ledger, drive->id.text, uuid->text, drive->signatures);
    return ledger_save(&drive->set->ledger, error);
}

bool drive_lend(struct drive *drive, struct drive_loan *loan, struct error *error)
{
    if (!drive->job.writes)
        return error_set(error, ERROR_INVALID, "a job that does not write cannot lend its drive");
    /* The name is what mkfs will open, so it must still lead to this drive. */
    AUTO_CLOSE int named =
        inspect_open(drive->set->settings.root, &drive->job.disk, O_RDONLY, error);
    if (named < 0)
        return false;
    loan->disk = drive->job.disk;
    descriptor_release(&drive->job.claim);
    drive->job.claim = -1;
    /* Neither mkfs nor a mount would wait for the claim to be gone. */
    AUTO_CLOSE int trial = usage_await_claim(drive->descriptor, error);
    if (trial < 0)
        return error_prefix(error, "the drive cannot be given to a file system");
    return true;
}

bool drive_adopt_loop(struct drive *drive, int loop, struct drive_loan *loan, struct error *error)
{
    if (!disk_of_descriptor(drive->set->settings.root, loop, &loan->disk, error))
        return false;
    tuning_shape_requests(drive, &loan->disk, account_names_requests(drive->job.step));
    return true;
}

void drive_abandon_loop(struct drive *drive)
{
    /* A loop device keeps its settings for its next user, and a file has none of its own. */
    LOCK_SET(drive->set);
    tuning_restore(drive);
}

bool drive_take_back(struct drive *drive, struct error *error)
{
    if (drive->job.claim >= 0)
        return true;
    drive->job.was_lent = true;
    /* The kernel may let go of a file system a moment after it was unmounted. */
    for (int tries = 0; tries < CLAIM_TRIES; tries++) {
        if (account_check_usage(drive, error))
            drive->job.claim = usage_claim(drive->descriptor, error);
        if (drive->job.claim >= 0)
            return true;
        usleep(CLAIM_RETRY_US);
    }
    return error_prefix(error, "the drive cannot be taken back");
}
