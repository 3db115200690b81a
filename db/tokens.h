/* Access tokens, known by their hashes. The caller owns what is returned. */
#pragma once

#include "db/db.h"
#include "proto/json.h"

struct token_row {
    const char *name, *role, *hash;
    const char *bench, *created_by; /* or NULL */
    int64_t created_ms;
};

/* Its id, or 0. */
int64_t db_add_token(struct db *db, const struct token_row *row, struct error *error);
/* Those in force, oldest first: [{id, name, role, bench, hash, created_by, created_at}]. */
json_t *db_list_tokens(struct db *db, struct error *error);
json_t *db_get_token(struct db *db, int64_t id, struct error *error);
/* The id of the one in force with this name, or 0. */
bool db_find_token(struct db *db, const char *name, int64_t *id, struct error *error);
/* Revoked ones count. */
bool db_knows_token(struct db *db, const char *hash, bool *known, struct error *error);
bool db_count_tokens(struct db *db, const char *role, int64_t *count, struct error *error);
bool db_revoke_token(struct db *db, int64_t id, int64_t now_ms, struct error *error);
