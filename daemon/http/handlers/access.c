#include "daemon/http/handlers/access.h"

#include "daemon/http/events.h"
#include "daemon/http/keyring.h"
#include "daemon/http/routes.h"
#include "daemon/http/service.h"
#include "daemon/lab/admin/audit.h"

enum { COOKIE_LIFE_S = 30 * 24 * 3600 };

static void set_cookie(struct call *call, const char *value, int life_s)
{
    AUTO_FREE char *cookie = text_format(
        "%s=%s; Path=" API_PREFIX "; Max-Age=%d; HttpOnly; SameSite=Strict%s",
        call->service->cookie_name, value, life_s, call->service->uses_tls ? "; Secure" : "");
    reply_set_header(call, "Set-Cookie", cookie);
}

bool handle_get_me(struct call *call, struct error *error)
{
    return reply_json(call, json_pack("{s:s, s:s, s:s}", "name", call->caller.name, "role",
                                      role_names[call->caller.role], "version", SSDLAB_VERSION));
}

bool handle_sign_in(struct call *call, struct error *error)
{
    static const struct member_spec members[] = {{"token", MEMBER_TEXT, true}, {NULL}};
    if (!json_check_members(call->json, members, error))
        return false;
    AUTO_FREE char *pasted = memory_copy_text(json_get_text_or_empty(call->json, "token"));
    const char *secret = text_trim(pasted);
    if (!keyring_identify(call->service->keyring, secret, &call->caller)) {
        call->reply.status = 401;
        return error_set(error, ERROR_FORBIDDEN,
                         "the token is not known to this lab, or has been revoked");
    }
    if (call->caller.role == ROLE_AGENT)
        return error_set(error, ERROR_FORBIDDEN,
                         "an agent's token cannot sign in: use an operator's or a viewer's");
    set_cookie(call, secret, COOKIE_LIFE_S);
    return handle_get_me(call, error);
}

bool handle_sign_out(struct call *call, struct error *error)
{
    set_cookie(call, "", 0);
    return true;
}

bool handle_list_tokens(struct call *call, struct lab_context *lab, struct error *error)
{
    return reply_list(call, lab_list_tokens(lab, false, error), NULL);
}

bool handle_create_token(struct call *call, struct lab_context *lab, struct error *error)
{
    call->reply.status = 201;
    return reply_json(call, lab_create_token(lab, call->json, call->caller.name, error));
}

bool handle_token_created(struct call *call, struct error *error)
{
    const json_t *token = call->reply.json;
    keyring_add(call->service->keyring, token,
                token_hash(json_get_text_or_empty(token, "token")).text);
    return true;
}

bool handle_revoke_token(struct call *call, struct lab_context *lab, struct error *error)
{
    call->id = lab_revoke_token(lab, call->name, error);
    return call->id != 0;
}

bool handle_token_revoked(struct call *call, struct error *error)
{
    keyring_remove(call->service->keyring, call->id);
    events_end_streams_of(call->service->events, call->id);
    return true;
}

bool handle_list_audit(struct call *call, struct lab_context *lab, struct error *error)
{
    struct page page;
    struct audit_filter filter = {.actor = call_text(call, "actor"),
                                  .action = call_text(call, "action"),
                                  .subject = call_text(call, "subject")};
    if (!call_page(call, &page, error))
        return false;
    return reply_list(call, lab_list_audit(lab, &filter, &page, error), &page);
}
