#include "daemon/cli/selection.h"

#include <inttypes.h>

#include "proto/text.h"

static const struct option_spec *list_options(void)
{
    struct bare_flags {
        struct selection_flags selection;
    };
    static const struct option_spec options[] = {SELECTION_OPTIONS(struct bare_flags), {NULL}};
    return options;
}

static const char *value_of(const struct selection_flags *flags, const struct option_spec *option)
{
    return *(const char *const *)((const char *)flags + option->offset);
}

bool selection_is_given(const struct selection_flags *flags)
{
    for (const struct option_spec *option = list_options(); option->name != NULL; option++)
        if (value_of(flags, option) != NULL)
            return true;
    return false;
}

bool selection_add_query(struct buffer *path, const struct selection_flags *flags,
                         struct error *error)
{
    for (const struct option_spec *option = list_options(); option->name != NULL; option++) {
        const char *value = value_of(flags, option);
        if (value != NULL && value[0] == '\0')
            return error_set(error, ERROR_INVALID, "--%s is empty", option->name);
        client_add_query(path, option->name, value);
    }
    return true;
}

static bool check_one_way(const char *what, size_t named, const struct selection_flags *flags,
                          struct error *error)
{
    if ((named > 0) != selection_is_given(flags))
        return true;
    return error_set(error, ERROR_INVALID,
                     "either name the %s, or choose them with flags such as --model and --tag",
                     what);
}

static json_t *list_selected(struct client *client, const char *what,
                             const struct selection_flags *flags, struct error *error)
{
    AUTO_BUFFER struct buffer path = {0};
    buffer_format(&path, "/%s", what);
    if (!selection_add_query(&path, flags, error))
        return NULL;
    json_auto_t *items = client_list(client, path.data, 0, error);
    if (items != NULL && json_array_size(items) == 0) {
        error_write(error, ERROR_NOT_FOUND, "these flags choose no %s; see `ssdlab %s`", what,
                    what);
        return NULL;
    }
    return TAKE(items);
}

static bool goes_by(const json_t *drive, const char *name)
{
    AUTO_FREE char *id = text_format("%" PRId64, json_get_integer(drive, "id"));
    if (text_starts_with(name, "id:"))
        return text_equal(name + 3, id);
    /* The path of a drive that is gone may be another's by now. */
    bool present = !text_equal(json_get_text(drive, "state"), "offline");
    return name[0] != '\0' &&
           (text_equal(name, id) || text_equal(name, json_get_text(drive, "label")) ||
            text_equal(name, json_get_text(drive, "serial")) ||
            (present && text_equal(name, json_get_text(drive, "path"))));
}

static json_t *find_drive(const json_t *drives, const char *name, struct error *error)
{
    AUTO_BUFFER struct buffer ids = {0};
    json_t *found = NULL;
    size_t matches = 0;
    for (size_t i = 0; i < json_array_size(drives); i++) {
        if (!goes_by(json_array_get(drives, i), name))
            continue;
        found = json_array_get(drives, i);
        buffer_format(&ids, "%sid:%" PRId64, matches++ > 0 ? " or " : "",
                      json_get_integer(found, "id"));
    }
    if (matches == 0)
        error_set(error, ERROR_NOT_FOUND,
                  "no drive has the number, label, serial or path \"%.200s\"; see `ssdlab drives`",
                  name);
    if (matches > 1)
        error_set(error, ERROR_INVALID, "\"%.200s\" fits %zu drives: write %s", name, matches,
                  buffer_text(&ids));
    return matches == 1 ? found : NULL;
}

json_t *selection_fetch_drive(struct client *client, const char *name, struct error *error)
{
    json_auto_t *drives = client_list(client, "/drives", 0, error);
    if (drives == NULL)
        return NULL;
    return json_incref(find_drive(drives, name, error));
}

json_t *selection_find_drives(struct client *client, struct text_list names,
                              const struct selection_flags *flags, struct error *error)
{
    if (!check_one_way("drives", names.count, flags, error))
        return NULL;
    if (names.count == 0)
        return list_selected(client, "drives", flags, error);
    json_auto_t *all = client_list(client, "/drives", 0, error);
    if (all == NULL)
        return NULL;
    json_auto_t *drives = json_array();
    for (size_t i = 0; i < names.count; i++) {
        json_t *drive = find_drive(all, names.items[i], error);
        if (drive == NULL)
            return NULL;
        json_array_append(drives, drive);
    }
    return TAKE(drives);
}

json_t *selection_find_runs(struct client *client, struct text_list numbers,
                            const struct selection_flags *flags, struct error *error)
{
    if (!check_one_way("runs", numbers.count, flags, error))
        return NULL;
    if (numbers.count == 0)
        return list_selected(client, "runs", flags, error);
    struct invocation named = {.arguments = numbers.items, .count = numbers.count};
    json_auto_t *ids = command_read_runs(&named, error);
    if (ids == NULL)
        return NULL;
    json_auto_t *runs = json_array();
    for (size_t i = 0; i < json_array_size(ids); i++) {
        int64_t id = json_integer_value(json_array_get(ids, i));
        json_t *run = client_call_run(client, "GET", id, "", error);
        if (run == NULL)
            return NULL;
        json_array_append_new(runs, run);
    }
    return TAKE(runs);
}
