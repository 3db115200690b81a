/* A copy of the store, made while the lab works on. */
#pragma once

#include "daemon/lab/core/lab.h"

/* It blocks; one at a time. The copy is a nameless file in the data folder, and the caller closes
 * the descriptor; -1 on failure. */
int lab_back_up(const char *folder, struct error *error);
/* Removes what a crash during a backup left in the data folder. */
void lab_remove_backup_drafts(const char *folder);
