#include <microhttpd.h>
#include <string.h>

#include "daemon/http/routes.h"
#include "proto/units.h"

struct segment {
    const char *start;
    size_t size;
};

struct parameters {
    struct segment id, name;
};

static bool match(const char *pattern, const char *path, struct parameters *found)
{
    while (*pattern == '/' && *path == '/') {
        struct segment wanted = {pattern + 1, strcspn(pattern + 1, "/")};
        struct segment given = {path + 1, strcspn(path + 1, "/")};
        if (wanted.start[0] == '{' && given.size > 0)
            *(text_starts_with(wanted.start, "{id}") ? &found->id : &found->name) = given;
        else if (wanted.size != given.size || memcmp(wanted.start, given.start, given.size) != 0)
            return false;
        pattern = wanted.start + wanted.size;
        path = given.start + given.size;
    }
    return *pattern == '\0' && *path == '\0';
}

char *route_decode(const char *text, size_t size, struct error *error)
{
    AUTO_FREE char *decoded = text_format("%.*s", (int)size, text);
    size_t length = MHD_http_unescape(decoded);
    if (length == strlen(decoded) && text_is_utf8(decoded, length))
        return TAKE(decoded);
    error_set(error, ERROR_MALFORMED, "the URL must be UTF-8 text without NUL characters");
    return NULL;
}

static bool take_parameters(const struct parameters *found, struct call *call, struct error *error)
{
    if (found->id.start != NULL) {
        AUTO_FREE char *text = text_format("%.*s", (int)found->id.size, found->id.start);
        uint64_t id = 0;
        if (!units_parse_count(text, 1, INT64_MAX, &id, error))
            return error_set(error, ERROR_NOT_FOUND, "nothing has the id \"%s\": ids count from 1",
                             text);
        call->id = (int64_t)id;
    }
    if (found->name.start == NULL)
        return true;
    call->name = route_decode(found->name.start, found->name.size, error);
    return call->name != NULL;
}

const struct route *route_find(const char *method, const char *path, struct buffer *allowed)
{
    for (const struct route *route = routes; route->method != NULL; route++) {
        struct parameters found = {0};
        if (!match(route->path, path, &found))
            continue;
        if (text_equal(route->method, method)) {
            buffer_free(allowed);
            return route;
        }
        buffer_format(allowed, "%s%s", allowed->size > 0 ? ", " : "", route->method);
    }
    return NULL;
}

bool route_read_path(const struct route *route, const char *path, struct call *call,
                     struct error *error)
{
    struct parameters found = {0};
    if (!match(route->path, path, &found))
        return true;
    return take_parameters(&found, call, error);
}

uint64_t route_body_limit(const struct route *route)
{
    return route->body_limit_bytes != 0 ? route->body_limit_bytes : MIB;
}

bool route_takes_parameter(const struct route *route, const char *name)
{
    for (const char *at = route->query; at != NULL && *at != '\0'; at += strspn(at, " ")) {
        size_t size = strcspn(at, " ");
        if (size == strlen(name) && memcmp(at, name, size) == 0)
            return true;
        at += size;
    }
    return false;
}

enum lane route_find_lane(const struct route *route, const struct call *call)
{
    if (route->choose_lane != NULL)
        return route->choose_lane(call);
    struct page page;
    struct error left_to_the_handler;
    bool is_long_page =
        call_page(call, &page, &left_to_the_handler) && page.limit > PAGE_DEFAULT_ITEMS;
    return route->lane == LANE_LIGHT && is_long_page ? LANE_HEAVY : route->lane;
}
