#include "proto/hash.h"

#include <string.h>

struct hash hash_finish(crypto_hash_sha256_state *state)
{
    unsigned char digest[crypto_hash_sha256_BYTES];
    struct hash hash;
    crypto_hash_sha256_final(state, digest);
    sodium_bin2hex(hash.text, sizeof hash.text, digest, sizeof digest);
    return hash;
}

bool hash_is_valid(const char *text)
{
    size_t digits = strspn(text, "0123456789abcdef");
    return digits == HASH_TEXT_BYTES - 1 && text[digits] == '\0';
}
