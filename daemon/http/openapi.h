/* The OpenAPI document: the files in openapi/, joined by the build, with each route's role, limit
 * and common refusals filled in from the route table. */
#pragma once

#include "daemon/http/routes.h"

/* The caller owns it. */
json_t *openapi_describe(struct error *error);
/* Borrowed from the document; NULL if it lacks the route. */
json_t *openapi_find_operation(const json_t *document, const struct route *route);
