#include "daemon/lab/admin/tokens.h"

#include <sodium.h>
#include <string.h>

#include "db/tokens.h"
#include "proto/clock.h"
#include "proto/file.h"
#include "proto/http_client.h"
#include "proto/log.h"

enum { SECRET_RANDOM_BYTES = 24, SECRET_LEAST_CHARACTERS = 20 };

const char *const role_names[] = {"none", "viewer", "operator", "agent", NULL};

/* A secret is random and long, so a fast hash without salt is enough. */
struct token_hash token_hash(const char *secret)
{
    unsigned char bytes[crypto_generichash_BYTES];
    crypto_generichash(bytes, sizeof bytes, (const unsigned char *)secret, strlen(secret), NULL, 0);
    struct token_hash hash;
    sodium_bin2hex(hash.text, sizeof hash.text, bytes, sizeof bytes);
    return hash;
}

static char *make_secret(void)
{
    unsigned char random[SECRET_RANDOM_BYTES];
    char digits[2 * SECRET_RANDOM_BYTES + 1];
    randombytes_buf(random, sizeof random);
    return text_format("ssdlab_%s", sodium_bin2hex(digits, sizeof digits, random, sizeof random));
}

json_t *lab_list_tokens(struct lab_context *context, bool with_hashes, struct error *error)
{
    json_t *tokens = db_list_tokens(context->db, error);
    for (size_t i = 0; !with_hashes && i < json_array_size(tokens); i++)
        json_object_del(json_array_get(tokens, i), "hash");
    return tokens;
}

static bool check_row(struct db *db, const struct token_row *row, struct error *error)
{
    int64_t namesake = 0;
    int role = text_find_word(role_names, row->role);
    if (!text_check_name(row->name, "a token's name", error))
        return false;
    if (role <= ROLE_NONE)
        return error_set(error, ERROR_INVALID, "role must be viewer, operator or agent, not \"%s\"",
                         row->role);
    if (row->bench != NULL && role != ROLE_AGENT)
        return error_set(error, ERROR_INVALID, "only an agent's token can be bound to a bench");
    if (row->bench != NULL && !text_check_name(row->bench, "a bench's name", error))
        return false;
    if (!db_find_token(db, row->name, &namesake, error))
        return false;
    if (namesake == 0)
        return true;
    return error_set(error, ERROR_CONFLICT, "there is a token called %s already", row->name);
}

json_t *lab_create_token(struct lab_context *context, const json_t *request, const char *creator,
                         struct error *error)
{
    static const struct member_spec members[] = {
        {"name", MEMBER_TEXT, true}, {"role", MEMBER_TEXT, true}, {"bench", MEMBER_TEXT}, {NULL}};
    AUTO_FREE char *secret = make_secret();
    struct token_hash hash = token_hash(secret);
    struct token_row row = {.name = json_get_text_or_empty(request, "name"),
                            .role = json_get_text_or_empty(request, "role"),
                            .bench = json_get_text(request, "bench"),
                            .hash = hash.text,
                            .created_by = creator,
                            .created_ms = clock_wall_ms()};
    if (!json_check_members(request, members, error))
        return NULL;
    if (!check_row(context->db, &row, error))
        return NULL;
    int64_t id = db_add_token(context->db, &row, error);
    json_t *token = id != 0 ? db_get_token(context->db, id, error) : NULL;
    if (token == NULL)
        return NULL;
    json_object_del(token, "hash");
    json_set_text(token, "token", secret);
    return token;
}

static bool revoke_named(struct db *db, const char *name, int64_t *id, struct error *error)
{
    int64_t operators = 0;
    if (!db_find_token(db, name, id, error))
        return false;
    if (*id == 0)
        return error_set(error, ERROR_NOT_FOUND, "there is no token called %s", name);
    if (!db_revoke_token(db, *id, clock_wall_ms(), error))
        return false;
    if (!db_count_tokens(db, role_names[ROLE_OPERATOR], &operators, error))
        return false;
    if (operators > 0)
        return true;
    return error_set(error, ERROR_CONFLICT, "%s is the last operator token: make another first",
                     name);
}

int64_t lab_revoke_token(struct lab_context *context, const char *name, struct error *error)
{
    int64_t id = 0;
    return revoke_named(context->db, name, &id, error) ? id : 0;
}

static char *read_or_write_secret(const char *path, struct error *error)
{
    char *found = http_read_token(path, error);
    if (found != NULL || error->kind != ERROR_NOT_FOUND)
        return found;
    AUTO_FREE char *secret = make_secret();
    AUTO_FREE char *line = text_format("%s\n", secret);
    return file_replace(path, line, strlen(line), 0600, error) ? TAKE(secret) : NULL;
}

/* The role's name if that is free, else ROLE-2 and so on. */
static char *find_free_name(struct db *db, const char *role, struct error *error)
{
    for (unsigned number = 1;; number++) {
        AUTO_FREE char *name =
            number == 1 ? memory_copy_text(role) : text_format("%s-%u", role, number);
        int64_t id = 0;
        if (!db_find_token(db, name, &id, error))
            return NULL;
        if (id == 0)
            return TAKE(name);
    }
}

static bool adopt_file(struct db *db, const char *path, const char *role, struct error *error)
{
    AUTO_FREE char *secret = read_or_write_secret(path, error);
    if (secret == NULL)
        return false;
    if (strlen(secret) < SECRET_LEAST_CHARACTERS)
        return error_set(error, ERROR_INVALID,
                         "%s: a token needs %d characters or more; remove the file to get one",
                         path, SECRET_LEAST_CHARACTERS);
    struct token_hash hash = token_hash(secret);
    bool known = false;
    if (!db_knows_token(db, hash.text, &known, error))
        return false;
    if (known)
        return true;
    AUTO_FREE char *name = find_free_name(db, role, error);
    struct token_row row = {
        .name = name, .role = role, .hash = hash.text, .created_ms = clock_wall_ms()};
    if (name == NULL)
        return false;
    if (db_add_token(db, &row, error) == 0)
        return false;
    log_info("the token \"%s\" is in %s%s", name, path,
             text_equal(name, role) ? "" : "; earlier ones stay in force until they are revoked");
    return true;
}

bool lab_adopt_token_files(struct lab_context *context, const char *folder, struct error *error)
{
    for (const char *const *role = &role_names[ROLE_VIEWER]; *role != NULL; role++) {
        AUTO_FREE char *path = text_format("%s/%s.token", folder, *role);
        if (!adopt_file(context->db, path, *role, error))
            return false;
    }
    return true;
}
