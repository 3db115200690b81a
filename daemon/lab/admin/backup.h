/* A copy of the store, made while the lab works on. */
#pragma once

#include "daemon/lab/core/lab.h"

/* A bulk read. The copy is a nameless file in the data folder, and the caller closes the
 * descriptor; -1 on failure. No other is made until the caller ends this one. */
int lab_back_up(struct lab_context *context, const char *folder, struct error *error);
void lab_end_backup(void);
/* Removes what a crash during a backup left in the data folder. */
void lab_remove_backup_drafts(const char *folder);
