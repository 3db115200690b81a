/* What the kinds that work on a file system plan with. Each reads the trial's `filesystem`. */
#pragma once

#include "daemon/method/plan.h"
#include "daemon/method/settings.h"

#define FILESYSTEM_SETTING "filesystem", SETTING_WORD, "ext4", .words = file_plan_filesystem_words

extern const char *const file_plan_filesystem_words[];

/* Skips the latest result unless the bench can make the file system, with room for this much. */
void file_plan_require(struct plan *plan, uint64_t data_bytes);
/* In place of plan_prepare: it also makes the file system, in which a file occupies the drive. */
void file_plan_prepare(struct plan *plan);
/* A step of any kind, with the file system mounted. */
struct step file_plan_step(const struct plan *plan, enum step_kind kind);
/* Moves a load onto a file. A simulated drive keeps that at place_bytes. */
struct step file_plan_load(const struct plan *plan, struct step load, const char *file,
                           uint64_t place_bytes);
/* A load that writes the whole file once, in order. */
struct step file_plan_write(const struct plan *plan, const char *file, uint64_t place_bytes,
                            uint64_t length_bytes);

/* Gives an outcome the detail `filesystem`: how it was made and mounted. */
void file_outcome_note_filesystem(const struct trial_record *record, struct outcome *outcome);
