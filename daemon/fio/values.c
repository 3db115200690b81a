#include "daemon/fio/values.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "proto/clock.h"
#include "proto/text.h"

/* Far above any drive, and low enough to multiply by a count of jobs. */
static const uint64_t MAX_NUMBER = UINT64_C(1) << 54;

static bool parse_digits(const char *text, uint64_t *number, const char **suffix,
                         struct error *error)
{
    if (strchr(text, '$') != NULL)
        return error_set(error, ERROR_INVALID, "\"%.60s\" holds a variable: write its value", text);
    if (text[0] == '(')
        return error_set(error, ERROR_INVALID, "\"%.60s\" is arithmetic: write its result", text);
    if (!isdigit((unsigned char)text[0]))
        return error_set(error, ERROR_INVALID, "\"%.60s\" is not a number", text);
    char *end = NULL;
    *number = strtoull(text, &end, strncasecmp(text, "0x", 2) == 0 ? 16 : 10);
    *suffix = end;
    if (*end == '.')
        return error_set(error, ERROR_INVALID,
                         "fio takes no fractions, and would misread \"%.60s\": use a smaller unit",
                         text);
    return true;
}

static bool scale(const char *text, uint64_t *number, uint64_t factor, struct error *error)
{
    if (*number > MAX_NUMBER / factor)
        return error_set(error, ERROR_INVALID, "\"%.60s\" is too large", text);
    *number *= factor;
    return true;
}

/* 0 if it is no unit. */
static uint64_t size_factor(const char *suffix, bool is_decimal)
{
    static const char letters[] = "kmgtp";
    if (suffix[0] == '\0' || strcasecmp(suffix, "b") == 0)
        return 1;
    const char *letter = strchr(letters, tolower((unsigned char)suffix[0]));
    const char *rest = suffix + 1;
    bool is_swapped = strcasecmp(rest, "ib") == 0;
    bool is_plain = rest[0] == '\0' || strcasecmp(rest, "b") == 0 || strcasecmp(rest, "i") == 0;
    if (letter == NULL || (!is_swapped && !is_plain))
        return 0;
    uint64_t factor = 1;
    for (const char *power = letters; power <= letter; power++)
        factor *= is_decimal != is_swapped ? 1000 : 1024;
    return factor;
}

bool fio_parse_number(const struct fio_options *options, const char *text, uint64_t *number,
                      struct error *error)
{
    const char *suffix = NULL;
    if (!parse_digits(text, number, &suffix, error))
        return false;
    bool is_decimal = text_equal(fio_options_text(options, "kb_base", NULL), "1000");
    uint64_t factor = size_factor(suffix, is_decimal);
    if (factor == 0)
        return error_set(error, ERROR_INVALID, "\"%.60s\" is not a number such as 32, 4k or 2g",
                         text);
    return scale(text, number, factor, error);
}

bool fio_read_number(const struct fio_options *options, const char *name, uint64_t *number,
                     struct error *error)
{
    const struct fio_option *option = fio_options_find(options, name);
    if (option != NULL && !fio_parse_number(options, option->value, number, error))
        return fio_option_blame(option, error);
    return true;
}

bool fio_read_extent(const struct fio_options *options, const char *name, struct extent *extent,
                     struct error *error)
{
    const struct fio_option *option = fio_options_find(options, name);
    if (option == NULL)
        return true;
    *extent = (struct extent){0};
    if (strchr(option->value, '%') == NULL)
        return fio_read_number(options, name, &extent->bytes, error);
    uint64_t percent = 0;
    const char *suffix = NULL;
    if (!parse_digits(option->value, &percent, &suffix, error))
        return fio_option_blame(option, error);
    if (!text_equal(suffix, "%"))
        return fio_option_refuse(option, error, "\"%.60s\" is not a share such as 40%%",
                                 option->value);
    extent->percent = (double)percent;
    return true;
}

bool fio_read_time(const struct fio_options *options, const char *name, uint64_t *ns,
                   struct error *error)
{
    static const struct {
        const char *suffix;
        uint64_t ns;
    } units[] = {{"", NS_PER_S},       {"s", NS_PER_S},           {"sec", NS_PER_S},
                 {"m", NS_PER_MINUTE}, {"h", 60 * NS_PER_MINUTE}, {"d", 24 * 60 * NS_PER_MINUTE},
                 {"ms", NS_PER_MS},    {"msec", NS_PER_MS},       {"us", 1000},
                 {"usec", 1000}};
    const struct fio_option *option = fio_options_find(options, name);
    const char *suffix = NULL;
    if (option == NULL)
        return true;
    if (!parse_digits(option->value, ns, &suffix, error))
        return fio_option_blame(option, error);
    for (size_t i = 0; i < COUNT_OF(units); i++) {
        if (strcasecmp(suffix, units[i].suffix) != 0)
            continue;
        if (!scale(option->value, ns, units[i].ns, error))
            return fio_option_blame(option, error);
        return true;
    }
    return fio_option_refuse(option, error, "\"%.60s\" is not a time such as 60, 500ms or 10m",
                             option->value);
}

static char *part_of(const char *value, const char *separators, enum fio_direction direction)
{
    for (int skipped = 0; skipped < (int)direction && strpbrk(value, separators) != NULL; skipped++)
        value = strpbrk(value, separators) + 1;
    value += strspn(value, " ");
    return text_format("%.*s", (int)strcspn(value, separators), value);
}

const struct fio_option *fio_find_part(const struct fio_options *options, const char *name,
                                       const char *separators, enum fio_direction direction,
                                       char **part)
{
    for (size_t i = options->count; i > 0; i--) {
        const struct fio_option *option = &options->items[i - 1];
        if (!text_equal(option->name, name))
            continue;
        AUTO_FREE char *own = part_of(option->value, separators, direction);
        if (own[0] != '\0' || option->value[0] == '\0') {
            *part = TAKE(own);
            return option;
        }
    }
    return NULL;
}

bool fio_read_numbers(const struct fio_options *options, const char *name,
                      uint64_t numbers[static FIO_DIRECTIONS], struct error *error)
{
    for (int direction = 0; direction < FIO_DIRECTIONS; direction++) {
        AUTO_FREE char *part = NULL;
        const struct fio_option *option = fio_find_part(options, name, ",:-", direction, &part);
        if (option != NULL && !fio_parse_number(options, part, &numbers[direction], error))
            return fio_option_blame(option, error);
    }
    return true;
}
