/* Keeps the bench from sleeping, through logind. */
#pragma once

#include "proto/error.h"

/* A descriptor that holds the lock until it is closed, also by a crash; -1 on failure.
 * ERROR_NOT_FOUND means that the machine has no logind, and so nothing that would suspend it. */
int inhibitor_take(const char *root, const char *reason, struct error *error);
