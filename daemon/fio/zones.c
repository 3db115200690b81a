#include "daemon/fio/zones.h"

#include <string.h>

#include "proto/text.h"

enum { MAX_ZONES = 17 };

/* "60/10:30/20:10/70": a share of the requests, then of the space. whole is the latter's 100%. */
static bool spell_list(const struct fio_options *options, char *list, double whole,
                       struct buffer *out, struct error *error)
{
    uint64_t all_requests = 0;
    double all_space = 0;
    for (size_t count = 0; list != NULL && list[0] != '\0'; count++) {
        char *space_text = strsep(&list, ":");
        const char *requests_text = strsep(&space_text, "/");
        uint64_t requests = 0, space = 0;
        if (count == MAX_ZONES || space_text == NULL)
            return error_set(error, ERROR_INVALID, "write up to %d zones such as 60/10:40/90",
                             MAX_ZONES);
        if (!fio_parse_number(options, requests_text, &requests, error))
            return false;
        /* The last may leave its space out, and gets the rest. */
        if (space_text[0] == '\0' && list == NULL && all_space <= whole)
            space = (uint64_t)(whole - all_space);
        else if (!fio_parse_number(options, space_text, &space, error))
            return false;
        all_requests += requests;
        all_space += (double)space;
        /* A last zone that takes the rest of both goes without saying. */
        if (all_requests == 100 && all_space == whole)
            continue;
        buffer_format(out, "%s{space: %.6g%%, requests: %d%%}", out->size == 0 ? "[" : ", ",
                      100 * (double)space / whole, (int)requests);
    }
    if (all_requests != 100 || all_space > whole)
        return error_set(error, ERROR_INVALID,
                         "the zones must take all of the requests, and at most all of the space");
    buffer_add_text(out, out->size > 0 ? "]" : "");
    return true;
}

static bool spell_direction(const struct fio_options *options, const char *lists,
                            enum fio_direction direction, double whole, struct buffer *out,
                            struct error *error)
{
    if (direction == FIO_WRITE && strchr(lists, ',') != NULL)
        lists = strchr(lists, ',') + 1;
    AUTO_FREE char *list = text_format("%.*s", (int)strcspn(lists, ","), lists);
    return spell_list(options, list, whole, out, error);
}

bool fio_zones_spell(const struct fio_options *options, const struct fio_load *load,
                     struct extent size, struct buffer *out, struct error *error)
{
    const struct fio_option *option = fio_options_find(options, "random_distribution");
    if (option == NULL || text_equal(option->value, "random"))
        return true;
    bool is_absolute = text_starts_with(option->value, "zoned_abs:");
    if (!is_absolute && !text_starts_with(option->value, "zoned:"))
        return fio_option_refuse(option, error,
                                 "the lab has no %.40s: use zones, such as zoned:80/20:20/80",
                                 option->value);
    if (is_absolute && size.bytes == 0)
        return fio_option_refuse(option, error, "zoned_abs needs the job's size, in bytes");
    const char *lists = strchr(option->value, ':') + 1;
    double whole = is_absolute ? (double)size.bytes : 100;
    if (!spell_direction(options, lists, fio_load_direction(load), whole, out, error))
        return fio_option_blame(option, error);
    if (!fio_load_is_mixed(load))
        return true;
    AUTO_BUFFER struct buffer of_writes = {0};
    if (!spell_direction(options, lists, FIO_WRITE, whole, &of_writes, error))
        return fio_option_blame(option, error);
    if (!text_equal(buffer_text(out), buffer_text(&of_writes)))
        return fio_option_refuse(
            option, error, "a stream's reads and writes share their zones: make a job of each");
    return true;
}
