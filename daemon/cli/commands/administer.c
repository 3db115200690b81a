#include "daemon/cli/commands/commands.h"

struct token_flags {
    struct common_flags common;
    const char *role, *bench;
};

struct audit_flags {
    struct common_flags common;
    const char *actor, *action, *subject;
    uint64_t limit;
};

static bool list_tokens(const struct invocation *call, struct error *error)
{
    static const struct column columns[] = {
        {"TOKEN", "name"},
        {"ROLE", "role"},
        {"BENCH", "bench"},
        {"MADE BY", "created_by"},
        {"MADE", "created_at", COLUMN_TIME},
        {NULL},
    };
    return command_list(call, "/tokens", 0, columns, "No tokens.", error);
}

static bool create_token(const struct invocation *call, struct error *error)
{
    const struct token_flags *flags = call->flags;
    json_auto_t *request = json_object();
    json_set_text(request, "name", call->arguments[0]);
    json_set_text(request, "role", flags->role);
    if (flags->bench != NULL)
        json_set_text(request, "bench", flags->bench);
    json_auto_t *token = client_call(call->client, "POST", "/tokens", request, error);
    if (token == NULL)
        return false;
    fputs("Keep this token: it cannot be shown again.\n", stderr);
    command_confirm(call, token, "%s", json_get_text_or_empty(token, "token"));
    return true;
}

static bool revoke_token(const struct invocation *call, struct error *error)
{
    return command_remove(call, "/tokens", "Revoked the token", error);
}

static bool list_audit(const struct invocation *call, struct error *error)
{
    static const struct column columns[] = {
        {"TIME", "time", COLUMN_TIME}, {"WHO", "actor"},     {"ACTION", "action"},
        {"SUBJECT", "subject"},        {"DETAIL", "detail"}, {NULL},
    };
    const struct audit_flags *flags = call->flags;
    AUTO_BUFFER struct buffer path = {0};
    buffer_add_text(&path, "/audit");
    client_add_query(&path, "actor", flags->actor);
    client_add_query(&path, "action", flags->action);
    client_add_query(&path, "subject", flags->subject);
    return command_list(call, path.data, flags->limit, columns, "No entries.", error);
}

static bool back_up(const struct invocation *call, struct error *error)
{
    const char *file = call->arguments[0];
    /* It might be the last good backup, or the store itself. */
    if (access(file, F_OK) == 0)
        return error_set(error, ERROR_CONFLICT, "%s exists: give a new name", file);
    if (!client_download(call->client, "/backup", file, 0600, error))
        return false;
    json_auto_t *answer = json_pack("{s:o}", "file", json_text(file));
    command_confirm(call, answer, "Wrote %s.", file);
    return true;
}

static const struct option_spec token_options[] = {
    {"role", OPTION_TEXT, offsetof(struct token_flags, role), "ROLE", "viewer, operator or agent",
     .required = true},
    {"bench", OPTION_TEXT, offsetof(struct token_flags, bench), "NAME",
     "the one bench that an agent's token may speak for"},
    {NULL},
};

#define AT(member) offsetof(struct audit_flags, member)

static const struct option_spec audit_options[] = {
    {"actor", OPTION_TEXT, AT(actor), "NAME", "only what was done with this token"},
    {"action", OPTION_TEXT, AT(action), "ACTION", "only this action, such as run.cancel"},
    {"subject", OPTION_TEXT, AT(subject), "TEXT", "only what was done to this"},
    {"limit", OPTION_COUNT, AT(limit), "N", "the most to list; 0 for all", "50", .most = 1000000},
    {NULL},
};

const struct command tokens_command = {
    .spec = {"ssdlab tokens", NULL, "List the tokens.", "  ssdlab tokens\n"},
    .run = list_tokens,
};

const struct command tokens_create_command = {
    .spec = {"ssdlab tokens create", "NAME", "Make a token, and print it this once.",
             "  ssdlab tokens create night-shift --role operator\n"
             "  (umask 077; ssdlab tokens create east --role agent --bench east > east.token)\n",
             token_options},
    .run = create_token,
    .least_arguments = 1,
    .most_arguments = 1,
    .flags_bytes = sizeof(struct token_flags),
};

const struct command tokens_revoke_command = {
    .spec = {"ssdlab tokens revoke", "NAME", "End a token's access.",
             "  ssdlab tokens revoke night-shift\n"},
    .run = revoke_token,
    .least_arguments = 1,
    .most_arguments = 1,
};

const struct command audit_command = {
    .spec = {"ssdlab audit", NULL, "List who changed what, newest first.",
             "  ssdlab audit --action run.delete\n", audit_options},
    .run = list_audit,
    .flags_bytes = sizeof(struct audit_flags),
};

const struct command backup_command = {
    .spec = {"ssdlab backup", "FILE", "Copy the store to a new file while the lab runs.",
             "  ssdlab backup lab-$(date +%F).db\n"},
    .run = back_up,
    .least_arguments = 1,
    .most_arguments = 1,
};
