#include "daemon/http/openapi.h"

#include <ctype.h>

#include "daemon/http/conditions.h"
#include "proto/text.h"

extern const struct embedded_file openapi_files[];

static void add_refusal(json_t *operation, const char *status, const char *name)
{
    json_t *responses = json_object_get(operation, "responses");
    if (json_object_get(responses, status) == NULL)
        json_object_set_new(responses, status,
                            json_pack("{s:s+}", "$ref", "#/components/responses/", name));
}

static void add_parameter(json_t *operation, const char *name)
{
    json_array_append_new(json_object_get(operation, "parameters"),
                          json_pack("{s:s+}", "$ref", "#/components/parameters/", name));
}

static void add_conditions(json_t *operation, const struct route *route)
{
    add_parameter(operation, "ifMatch");
    if (text_equal(route->method, "PUT"))
        add_parameter(operation, "ifNoneMatch");
    add_refusal(operation, "412", "Changed");
}

static void complete(json_t *operation, const struct route *route)
{
    json_set_text(operation, "x-role", role_names[route->role]);
    if (route->role == ROLE_NONE) {
        json_object_set_new(operation, "security", json_array());
    } else {
        add_refusal(operation, "401", "NoToken");
        add_refusal(operation, "403", "WrongRole");
    }
    if (route->body != BODY_NONE) {
        json_set_count(operation, "x-body-limit-bytes", route_body_limit(route));
        add_refusal(operation, "413", "TooLarge");
    }
    if (route->write != NULL && conditions_find_getter(route) != NULL)
        add_conditions(operation, route);
    if (route->audit != NULL)
        json_set_text(operation, "x-audit-action", route->audit);
    add_refusal(operation, "default", "Problem");
}

json_t *openapi_find_operation(const json_t *document, const struct route *route)
{
    AUTO_FREE char *method = memory_copy_text(route->method);
    for (char *at = method; *at != '\0'; at++)
        *at = (char)tolower((unsigned char)*at);
    return json_object_get(json_object_get(json_object_get(document, "paths"), route->path),
                           method);
}

json_t *openapi_describe(struct error *error)
{
    json_t *document = json_parse(openapi_files[0].data, openapi_files[0].size, error);
    if (document == NULL)
        return NULL;
    json_set_text(json_object_get(document, "info"), "version", SSDLAB_VERSION);
    for (const struct route *route = routes; route->method != NULL; route++) {
        json_t *operation = openapi_find_operation(document, route);
        if (operation != NULL)
            complete(operation, route);
    }
    return document;
}
