/* Notices that the webhook has yet to get. Each is a document with an "id". */
#pragma once

#include "db/db.h"
#include "proto/json.h"

bool db_add_notice(struct db *db, const json_t *notice, struct error *error);
bool db_delete_notice(struct db *db, const char *id, struct error *error);
/* [{notice}], the oldest first. The caller owns it. */
json_t *db_list_notices(struct db *db, struct error *error);
