/* SHA-256 in hexadecimal, which identifies traces and file sets by their content. */
#pragma once

#include <sodium.h>
#include <stdbool.h>

enum { HASH_TEXT_BYTES = 2 * crypto_hash_sha256_BYTES + 1 };

struct hash {
    char text[HASH_TEXT_BYTES];
};

struct hash hash_finish(crypto_hash_sha256_state *state);
/* 64 lower-case digits, and so safe in a path. */
bool hash_is_valid(const char *text);
