/* Bounds what replies hold while their clients take them, however slowly. It starts as {0}, as does
 * a share; any thread may use it. */
#pragma once

#include <stdatomic.h>

#include "daemon/http/call.h"

struct outbox {
    atomic_size_t memory_bytes, files, streams;
};

/* What one reply holds of it. */
struct outbox_share {
    atomic_size_t *counter;
    size_t amount;
};

/* Counts an encoded reply in. A body for which memory has no room is moved to a file in the folder.
 * ERROR_UNAVAILABLE if too many replies wait. */
bool outbox_admit(struct outbox *outbox, struct call *call, const char *folder,
                  struct outbox_share *share, struct error *error);
void outbox_release(struct outbox_share *share);
