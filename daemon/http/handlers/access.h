/* Handlers for signing in, tokens and the audit log. */
#pragma once

#include "daemon/http/call.h"

bool handle_get_me(struct call *call, struct error *error);
bool handle_sign_in(struct call *call, struct error *error);
bool handle_sign_out(struct call *call, struct error *error);
bool handle_list_tokens(struct call *call, struct lab_context *lab, struct error *error);
bool handle_create_token(struct call *call, struct lab_context *lab, struct error *error);
bool handle_token_created(struct call *call, struct error *error);
bool handle_revoke_token(struct call *call, struct lab_context *lab, struct error *error);
bool handle_token_revoked(struct call *call, struct error *error);
bool handle_list_audit(struct call *call, struct lab_context *lab, struct error *error);
