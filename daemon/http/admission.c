#include "daemon/http/admission.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "daemon/http/body.h"
#include "daemon/http/handlers/daemon.h"
#include "daemon/http/keyring.h"
#include "daemon/http/service.h"

enum { IDEMPOTENCY_KEY_MAX_BYTES = 255 };

static const struct route dashboard_route = {"GET", "", ROLE_NONE, .read = handle_get_dashboard};

#define REFUSE(problem, code, ...)                                                                 \
    ((problem)->status = (code), error_set(&(problem)->error, ERROR_INVALID, __VA_ARGS__))

const char *admission_header(struct MHD_Connection *connection, const char *name)
{
    return MHD_lookup_connection_value(connection, MHD_HEADER_KIND, name);
}

static uint64_t announced_bytes(struct MHD_Connection *connection)
{
    const char *length = admission_header(connection, "Content-Length");
    return length != NULL ? strtoull(length, NULL, 10) : 0;
}

bool admission_expects_body(struct MHD_Connection *connection)
{
    return announced_bytes(connection) > 0 ||
           admission_header(connection, "Transfer-Encoding") != NULL;
}

/* A page of another site can send a form, but no header of its own choice: for that a browser
 * first asks the daemon's leave, which it never gives. */
static bool shows_intent(struct MHD_Connection *connection)
{
    return admission_header(connection, "X-Ssdlab") != NULL;
}

static bool identify(struct MHD_Connection *connection, const char *method, struct call *call,
                     struct problem *problem)
{
    const char *authorization = admission_header(connection, "Authorization");
    const char *secret = NULL;
    if (authorization == NULL)
        secret =
            MHD_lookup_connection_value(connection, MHD_COOKIE_KIND, call->service->cookie_name);
    else if (strncasecmp(authorization, "Bearer ", 7) == 0)
        secret = authorization + 7 + strspn(authorization + 7, " ");
    if (secret == NULL)
        return REFUSE(problem, 401, "a token is required: send \"Authorization: Bearer TOKEN\"");
    if (!keyring_identify(call->service->keyring, secret, &call->caller))
        return REFUSE(problem, 401, "the token is not known to this lab, or has been revoked");
    if (authorization == NULL && !text_equal(method, "GET") && !shows_intent(connection))
        return REFUSE(problem, 403, "a change made with the sign-in cookie needs \"X-Ssdlab: 1\"");
    /* All of a browser's tabs share the cookie, and the audit log must credit the right name. */
    const char *expected = admission_header(connection, "X-Ssdlab-Caller");
    if (expected != NULL && !text_equal(expected, call->caller.name))
        return REFUSE(problem, 409, "this browser is now signed in as %s, so nothing was done",
                      call->caller.name);
    return true;
}

static bool authorize(const struct route *route, const struct identity *caller,
                      struct problem *problem)
{
    if (caller->role == route->role ||
        (caller->role == ROLE_OPERATOR && route->role == ROLE_VIEWER))
        return true;
    return REFUSE(problem, 403, "this needs the %s role, and the token \"%s\" has the %s role",
                  role_names[route->role], caller->name, role_names[caller->role]);
}

/* Keeps forms on other sites from signing a browser in. Their types are never JSON. */
static bool check_open_post(struct MHD_Connection *connection, struct problem *problem)
{
    const char *type = admission_header(connection, "Content-Type");
    return shows_intent(connection) ||
           (type != NULL && strncasecmp(type, "application/json", 16) == 0) ||
           REFUSE(problem, 415, "the body must be sent as application/json");
}

static bool refuse_missing_route(struct call *call, const char *method, const char *allowed,
                                 struct problem *problem)
{
    if (allowed == NULL)
        return REFUSE(problem, 404, "there is no route %s; " API_PREFIX "/openapi.json lists them",
                      call->path);
    reply_set_header(call, "Allow", allowed);
    return REFUSE(problem, 405, "%s takes %s, not %s", call->path, allowed, method);
}

static const struct route *find_api_route(struct MHD_Connection *connection, const char *method,
                                          const char *path, struct call *call,
                                          struct problem *problem)
{
    AUTO_BUFFER struct buffer allowed = {0};
    const struct route *route = route_find(method, path, &allowed);
    if (route != NULL && route->role == ROLE_NONE)
        return !text_equal(method, "POST") || check_open_post(connection, problem) ? route : NULL;
    if (!identify(connection, method, call, problem))
        return NULL;
    if (route == NULL) {
        refuse_missing_route(call, method, allowed.data, problem);
        return NULL;
    }
    bool admitted = authorize(route, &call->caller, problem) &&
                    route_read_path(route, path, call, &problem->error);
    return admitted ? route : NULL;
}

struct query_reader {
    const struct route *route;
    json_t *query;
    struct error *error;
    bool failed;
};

static bool add_parameter(struct query_reader *reader, const char *raw_name, const char *raw_value)
{
    AUTO_FREE char *name = route_decode(raw_name, strlen(raw_name), reader->error);
    AUTO_FREE char *value = route_decode(raw_value, strlen(raw_value), reader->error);
    if (name == NULL || value == NULL)
        return false;
    if (!route_takes_parameter(reader->route, name))
        return error_set(reader->error, ERROR_INVALID,
                         "unknown parameter \"%s\"; this route takes: %s", name,
                         reader->route->query != NULL ? reader->route->query : "none");
    /* Many clients write a list as runs=1&runs=2. */
    static const char *const lists[] = {"runs", "sections", NULL};
    const char *earlier = json_get_text(reader->query, name);
    if (earlier != NULL && text_find_word(lists, name) < 0)
        return error_set(reader->error, ERROR_INVALID, "the parameter %s is given twice", name);
    AUTO_FREE char *joined = earlier != NULL ? text_format("%s,%s", earlier, value) : NULL;
    json_set_text(reader->query, name, joined != NULL ? joined : value);
    return true;
}

static enum MHD_Result visit_parameter(void *context, enum MHD_ValueKind kind, const char *name,
                                       const char *value)
{
    struct query_reader *reader = context;
    if (name[0] != '\0' || value != NULL)
        reader->failed = !add_parameter(reader, name, value != NULL ? value : "");
    return reader->failed ? MHD_NO : MHD_YES;
}

static bool read_query(struct MHD_Connection *connection, const struct route *route,
                       struct call *call, struct error *error)
{
    call->query = json_object();
    struct query_reader reader = {.route = route, .query = call->query, .error = error};
    MHD_get_connection_values(connection, MHD_GET_ARGUMENT_KIND, visit_parameter, &reader);
    return !reader.failed;
}

static bool read_idempotency_key(struct MHD_Connection *connection, struct call *call,
                                 struct error *error)
{
    const char *key = admission_header(connection, "Idempotency-Key");
    if (key == NULL)
        return true;
    bool plain = key[0] != '\0' && strlen(key) <= IDEMPOTENCY_KEY_MAX_BYTES;
    for (const char *at = key; *at != '\0'; at++)
        plain &= isprint((unsigned char)*at) != 0;
    if (!plain)
        return error_set(error, ERROR_MALFORMED,
                         "Idempotency-Key must be 1 to %d printable ASCII characters",
                         IDEMPOTENCY_KEY_MAX_BYTES);
    call->idempotency_key = memory_copy_text(key);
    return true;
}

static bool check_body(struct MHD_Connection *connection, const struct route *route,
                       struct problem *problem)
{
    const char *encoding = admission_header(connection, "Content-Encoding");
    if (encoding != NULL && strcasecmp(encoding, "identity") != 0)
        return REFUSE(problem, 415, "a request's body cannot have a Content-Encoding");
    return body_check_size(route, announced_bytes(connection), &problem->error);
}

const struct route *admission_check(struct MHD_Connection *connection, const char *method,
                                    struct call *call, struct problem *problem)
{
    const char *path = call->path;
    if (text_equal(method, "HEAD"))
        method = "GET";
    if (text_starts_with(path, API_PREFIX "/")) {
        path += strlen(API_PREFIX);
    } else if (!text_equal(path, "/metrics") && !text_starts_with(path, "/api/")) {
        bool admitted = text_equal(method, "GET")
                            ? check_body(connection, &dashboard_route, problem)
                            : refuse_missing_route(call, method, "GET", problem);
        return admitted ? &dashboard_route : NULL;
    }
    call->if_match = admission_header(connection, "If-Match");
    call->if_none_match = admission_header(connection, "If-None-Match");
    const struct route *route = find_api_route(connection, method, path, call, problem);
    bool admitted = route != NULL && check_body(connection, route, problem) &&
                    read_query(connection, route, call, &problem->error) &&
                    read_idempotency_key(connection, call, &problem->error);
    return admitted ? route : NULL;
}
