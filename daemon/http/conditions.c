#include "daemon/http/conditions.h"

#include <sodium.h>
#include <string.h>

#include "proto/text.h"

enum { VERSION_BYTES = (REPLY_VERSION_SIZE - 1) / 2 };

const struct route *conditions_find_getter(const struct route *route)
{
    for (const struct route *other = routes; other->method != NULL; other++)
        if (other->editable != NULL && text_equal(other->path, route->path))
            return other;
    return NULL;
}

static void write_version(const char *members, struct reply *reply)
{
    json_auto_t *values = json_array();
    AUTO_FREE char *names = memory_copy_text(members);
    for (char *rest = names; rest != NULL;) {
        json_t *value = json_object_get(reply->json, strsep(&rest, " "));
        json_array_append(values, value != NULL ? value : json_null());
    }
    AUTO_FREE char *text = json_canonical(values);
    unsigned char hash[VERSION_BYTES];
    crypto_generichash(hash, sizeof hash, (const unsigned char *)text, strlen(text), NULL, 0);
    sodium_bin2hex(reply->version, sizeof reply->version, hash, sizeof hash);
}

void conditions_note_version(const struct route *route, struct call *call)
{
    const struct route *getter = conditions_find_getter(route);
    if (getter != NULL && call->reply.json != NULL)
        write_version(getter->editable, &call->reply);
}

/* Leaves the probe's version empty if there is no such thing. */
static bool look_up(const struct route *getter, const struct call *call, struct call *probe,
                    struct lab_context *lab, struct error *error)
{
    probe->id = call->id;
    probe->name = call->name != NULL ? memory_copy_text(call->name) : NULL;
    if (!getter->read(probe, lab, error))
        return error->kind == ERROR_NOT_FOUND;
    write_version(getter->editable, &probe->reply);
    return true;
}

static bool lists_version(const char *tags, const char *version)
{
    if (version[0] == '\0')
        return false;
    return text_equal(tags, "*") || strstr(tags, version) != NULL;
}

/* NULL if the conditions hold. */
static const char *find_objection(const struct call *call, const char *version)
{
    if (call->if_none_match != NULL && lists_version(call->if_none_match, version))
        return "one of this name is there already";
    if (call->if_match == NULL || lists_version(call->if_match, version))
        return NULL;
    return version[0] == '\0' ? "it has been deleted since you read it"
                              : "it has been changed since you read it";
}

bool conditions_check(const struct route *route, struct call *call, struct lab_context *lab,
                      struct error *error)
{
    if (call->if_match == NULL && call->if_none_match == NULL)
        return true;
    const struct route *getter = conditions_find_getter(route);
    if (getter == NULL)
        return true;
    CLEANUP(call_free) struct call probe;
    call_init(&probe, call->service);
    if (!look_up(getter, call, &probe, lab, error))
        return false;
    const char *objection = find_objection(call, probe.reply.version);
    if (objection == NULL)
        return true;
    call->reply.status = 412;
    return error_set(error, ERROR_CONFLICT, "%s, so nothing was done", objection);
}
