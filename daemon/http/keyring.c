#include "daemon/http/keyring.h"

#include <sodium.h>
#include <string.h>

struct key {
    uint64_t bucket;
    struct token_hash hash;
    struct identity identity;
};

struct keyring {
    struct key *keys;
    size_t count;
    uint64_t removals;
    unsigned char salt[crypto_shorthash_KEYBYTES];
};

struct keyring *keyring_new(void)
{
    struct keyring *keyring = memory_new(1, sizeof *keyring);
    crypto_shorthash_keygen(keyring->salt);
    return keyring;
}

void keyring_free(struct keyring *keyring)
{
    if (keyring != NULL)
        free(keyring->keys);
    free(keyring);
}

/* Spares a full comparison with each key. It is salted, so its timing tells a guesser nothing. */
static uint64_t bucket_of(const struct keyring *keyring, const struct token_hash *hash)
{
    uint64_t bucket = 0;
    crypto_shorthash((unsigned char *)&bucket, (const unsigned char *)hash->text,
                     sizeof hash->text - 1, keyring->salt);
    return bucket;
}

void keyring_add(struct keyring *keyring, const json_t *token, const char *hash)
{
    struct key key = {.identity.token = json_get_integer(token, "id")};
    int role = text_find_word(role_names, json_get_text_or_empty(token, "role"));
    key.identity.role = role < 0 ? ROLE_NONE : (enum role)role;
    text_copy(key.identity.name, sizeof key.identity.name, json_get_text_or_empty(token, "name"));
    text_copy(key.identity.bench, sizeof key.identity.bench,
              json_get_text_or_empty(token, "bench"));
    text_copy(key.hash.text, sizeof key.hash.text, hash);
    key.bucket = bucket_of(keyring, &key.hash);
    keyring->keys = memory_resize(keyring->keys, keyring->count + 1, sizeof key);
    keyring->keys[keyring->count++] = key;
}

static struct key *find_key(const struct keyring *keyring, int64_t token)
{
    for (size_t i = 0; i < keyring->count; i++)
        if (keyring->keys[i].identity.token == token)
            return &keyring->keys[i];
    return NULL;
}

void keyring_remove(struct keyring *keyring, int64_t token)
{
    struct key *key = find_key(keyring, token);
    if (key != NULL)
        *key = keyring->keys[--keyring->count];
    keyring->removals++;
}

bool keyring_identify(const struct keyring *keyring, const char *secret, struct identity *identity)
{
    struct token_hash hash = token_hash(secret);
    uint64_t bucket = bucket_of(keyring, &hash);
    for (size_t i = 0; i < keyring->count; i++) {
        const struct key *key = &keyring->keys[i];
        if (key->bucket == bucket && sodium_memcmp(&key->hash, &hash, sizeof hash) == 0) {
            *identity = key->identity;
            return true;
        }
    }
    return false;
}

uint64_t keyring_count_removals(const struct keyring *keyring)
{
    return keyring->removals;
}

bool keyring_has(const struct keyring *keyring, int64_t token)
{
    return find_key(keyring, token) != NULL;
}
