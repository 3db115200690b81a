/* The guards that no consent lifts: a disk that the system is using is never written. */
#pragma once

#include "agent/drive/identity/disk.h"

/* True if neither the disk nor a partition of it is mounted, swap, held by another device or behind
 * a loop device, and it is fit to test. Else the error says why not. It opens no disk. state is the
 * agent's folder, or NULL; disks are all those of the bench. */
bool usage_check(const char *root, const char *state, const struct disk_list *disks,
                 const struct disk *disk, struct error *error);
/* The kernel's exclusive claim on an open disk, which also catches what no table shows, such as a
 * mount in another namespace. It lasts until the returned descriptor is closed; -1 on failure. */
int usage_claim(int descriptor, struct error *error);
/* The same, but it waits a few seconds. A claim that the agent has closed lives on in any child
 * that another thread has forked, until that runs its program. */
int usage_await_claim(int descriptor, struct error *error);
/* The same device or file again, whatever has become of its name; -1 on failure. */
int usage_reopen(int descriptor, int flags);
