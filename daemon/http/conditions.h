/* Conditional writes. A GET route names the members that people can edit; their hash is the thing's
 * version and opens its ETag. So a change with If-Match fails if somebody has edited the thing, but
 * not because its live figures have moved. */
#pragma once

#include "daemon/http/routes.h"

/* The GET route of the same path, if that has editable members; else NULL. */
const struct route *conditions_find_getter(const struct route *route);
/* After a stage that has set the reply: notes in it the version of what it describes. */
void conditions_note_version(const struct route *route, struct call *call);
/* In a write, before the change. Sets the status 412 unless If-Match and If-None-Match hold. */
bool conditions_check(const struct route *route, struct call *call, struct lab_context *lab,
                      struct error *error);
