/* A whole, synced copy of the store in a new file. It works beside a running daemon, from a
 * connection of its own. */
#pragma once

#include "proto/error.h"

bool db_back_up(const char *path, const char *copy_path, struct error *error);
