/* Whether a drive's content may be overwritten. Consent, from --erase or an admission, covers the
 * signatures that the drive held when it was given, and is spent by the first write. The caller
 * holds the set's lock. */
#pragma once

#include "agent/drive/state.h"

/* Takes over the result of a probe. */
void consent_note_signatures(struct drive *drive, json_t *signatures);
/* Needs known signatures. If false, the error says what is on it and what would allow it. */
bool consent_check(struct drive *drive, struct error *error);
void consent_admit(struct drive *drive);
/* An admission ends when its drive leaves the bay. */
void consent_drop_absent_admissions(struct drive_set *set);
void consent_spend(struct drive *drive);
