/* The tokens in force, held in memory so that no request waits for the store to be let in. It
 * belongs to the server's thread. */
#pragma once

#include "daemon/lab/admin/tokens.h"

struct keyring;

NEVER_NULL struct keyring *keyring_new(void);
void keyring_free(struct keyring *keyring);
/* token is as the lab lists it. */
void keyring_add(struct keyring *keyring, const json_t *token, const char *hash);
void keyring_remove(struct keyring *keyring, int64_t token);
bool keyring_identify(const struct keyring *keyring, const char *secret, struct identity *identity);
/* Rises with each removal: whoever was let in before it rose is checked again with keyring_has. */
uint64_t keyring_count_removals(const struct keyring *keyring);
bool keyring_has(const struct keyring *keyring, int64_t token);
