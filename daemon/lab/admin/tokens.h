/* Named access tokens. The store keeps only their hashes. The caller owns what is returned. */
#pragma once

#include "daemon/lab/core/lab.h"
#include "proto/text.h"

enum role { ROLE_NONE, ROLE_VIEWER, ROLE_OPERATOR, ROLE_AGENT };

extern const char *const role_names[];

/* Whom a token stands for. */
struct identity {
    int64_t token; /* its id, which is never used again; 0 for nobody */
    enum role role;
    char name[NAME_MAX_BYTES + 1];
    char bench[NAME_MAX_BYTES + 1]; /* the only one that it may speak for, or "" */
};

/* In hexadecimal. */
struct token_hash {
    char text[65];
};

struct token_hash token_hash(const char *secret);

/* A read. Those in force: [{id, name, role, bench, created_by, created_at}], and their `hash` if
 * asked for. */
json_t *lab_list_tokens(struct lab_context *context, bool with_hashes, struct error *error);

/* Writes. request is {name, role, bench}. The answer alone has the secret, as `token`. */
json_t *lab_create_token(struct lab_context *context, const json_t *request, const char *creator,
                         struct error *error);
/* Returns the token's id, or 0. The last operator token stays. */
int64_t lab_revoke_token(struct lab_context *context, const char *name, struct error *error);
/* Writes ROLE.token in the folder for each role that has none, and takes each file's token into the
 * store if it is new there. No token is revoked by this. */
bool lab_adopt_token_files(struct lab_context *context, const char *folder, struct error *error);
