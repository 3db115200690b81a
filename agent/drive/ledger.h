/* What the agent remembers about drives, in drives.json in its state folder. The caller owns the
 * struct and lets one thread at a time use it. */
#pragma once

#include "agent/drive/identity/disk.h"

struct ledger {
    struct path file;
    json_t *saved;    /* as it is on disk */
    json_t *content;  /* owns the rest */
    json_t *bindings; /* by the text of a --drive: {by_serial, by_place} */
    json_t *consents; /* by the text of an --erase: the same, and the signatures that it `covers` */
    json_t *shared;   /* by by_serial: true once two drives were seen to have it */
    json_t *drives;   /* by id: {written, filesystems, admission, write_cache, password} */
    json_t *settings; /* by the sysfs file that was changed: {drive, mark, was} */
};

#define AUTO_LEDGER CLEANUP(ledger_free)

/* With no state folder it is empty, and cannot be saved. It needs freeing either way. */
bool ledger_load(struct ledger *ledger, const char *state, struct error *error);
/* Durably, if anything has changed. */
bool ledger_save(struct ledger *ledger, struct error *error);
void ledger_free(struct ledger *ledger);

void ledger_note_shared_serials(struct ledger *ledger, const struct disk_list *disks);
/* Whether its serial alone tells it from every other drive. */
bool ledger_trusts_serial(const struct ledger *ledger, const struct disk *disk);
struct disk_id ledger_id(const struct ledger *ledger, const struct disk *disk);
/* The drive's entry, made if there is none. Borrowed. */
json_t *ledger_entry(struct ledger *ledger, const char *id);

/* Makes a binding or a consent point to this disk. */
void ledger_bind(json_t *binding, const struct disk *disk);
bool ledger_is_bound_to(const struct ledger *ledger, const json_t *binding,
                        const struct disk *disk);

/* Notes a file system as the agent's own. Old ones are forgotten, but none that the last probe
 * found: the drive is judged by those signatures until the next run. */
void ledger_note_filesystem(struct ledger *ledger, const char *id, const char *uuid,
                            const json_t *signatures);
/* The first signature that the agent did not leave and that is not in `covered`, or NULL. */
const json_t *ledger_find_foreign(const struct ledger *ledger, const char *id,
                                  const json_t *signatures, const json_t *covered);
