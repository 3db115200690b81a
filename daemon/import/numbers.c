#include "daemon/import/numbers.h"

#include <ctype.h>
#include <math.h>
#include <string.h>
#include <strings.h>

#include "daemon/import/letters.h"
#include "proto/text.h"
#include "proto/units.h"

static const char digits[] = "0123456789";

bool number_is_absent(const char *text)
{
    static const char *const words[] = {
        "",           "-",       "--",      "–",          "—",
        "?",          "n/a",     "na",      "n.a.",       "#n/a",
        "nan",        "null",    "unknown", "not stated", "not specified",
        "not tested", "no data", "н/д",     "нет данных", "не указано",
        "не заявлено"};
    AUTO_FREE char *lower = letters_lower(text);
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (text_equal(lower, words[i]))
            return true;
    return false;
}

/* NaN unless all of the text is a number with this decimal mark, and any groups have three digits.
 */
static double read_with_mark(const char *text, char mark)
{
    const char groupers[] = {' ', '\'', mark == '.' ? ',' : '.', '\0'};
    char plain[64];
    if (strlen(text) >= sizeof plain)
        return NAN;
    size_t sign = text[0] == '-' || text[0] == '+';
    size_t leading = strspn(text + sign, digits);
    size_t used = sign + leading;
    memcpy(plain, text, used);
    const char *at = text + used;
    bool may_group = leading >= 1 && leading <= 3 && text[sign] != '0';
    for (char grouper = *at; may_group && *at != '\0' && *at == grouper &&
                             strchr(groupers, grouper) != NULL && strspn(at + 1, digits) == 3;
         at += 4) {
        memcpy(plain + used, at + 1, 3);
        used += 3;
    }
    text_copy(plain + used, sizeof plain - used, at);
    if (*at == mark)
        plain[used++] = '.';
    if (strspn(plain + used, "0123456789eE+-") != strlen(plain + used))
        return NAN;
    char *end = NULL;
    double value = strtod(plain, &end);
    return end != plain && *end == '\0' && isfinite(value) ? value : NAN;
}

enum decimal_mark number_shows_mark(const char *text)
{
    bool point = !isnan(read_with_mark(text, '.'));
    bool comma = !isnan(read_with_mark(text, ','));
    return point == comma ? MARK_UNKNOWN : point ? MARK_POINT : MARK_COMMA;
}

bool number_fits(const char *text)
{
    return !isnan(read_with_mark(text, '.')) || !isnan(read_with_mark(text, ','));
}

bool number_parse(const char *text, enum decimal_mark mark, double *value, struct error *error)
{
    double with_point = read_with_mark(text, '.');
    double with_comma = read_with_mark(text, ',');
    *value = isnan(with_point) ? with_comma : with_point;
    if (isnan(*value) && !number_is_absent(text))
        return error_set(error, ERROR_INVALID, "\"%.60s\" is not a number", text);
    if (isnan(with_point) || isnan(with_comma) || with_point == with_comma)
        return true;
    if (mark == MARK_COMMA)
        *value = with_comma;
    if (mark >= MARK_POINT || (mark == MARK_LIKELY_POINT && strchr(text, '.') != NULL))
        return true;
    return error_set(
        error, ERROR_INVALID,
        "\"%s\" could be %.15g or %.15g: say whether the decimal mark is a point or a comma", text,
        with_point, with_comma);
}

bool number_parse_with_unit(const char *text, enum decimal_mark mark, double *value,
                            char unit[static 32], struct error *error)
{
    size_t start = strcspn(text, "0123456789-");
    size_t end = strlen(text);
    size_t length = strspn(text + start, "0123456789-., '");
    unit[0] = '\0';
    if (number_is_absent(text) || number_fits(text) || length == 0 ||
        (start > 0 && start + length < end))
        return number_parse(text, mark, value, error);
    AUTO_FREE char *number = text_format("%.*s", (int)length, text + start);
    AUTO_FREE char *rest = text_format("%.*s%s", (int)start, text, text + start + length);
    text_copy(unit, 32, text_trim(rest));
    return number_parse(text_trim(number), mark, value, error);
}

const struct known_unit *unit_find(const char *text)
{
    static const struct known_unit units[] = {
        {"B/s", QUANTITY_SPEED, 1},     {"bytes/s", QUANTITY_SPEED, 1},
        {"kB/s", QUANTITY_SPEED, 1e3},  {"MB/s", QUANTITY_SPEED, 1e6},
        {"GB/s", QUANTITY_SPEED, 1e9},  {"KiB/s", QUANTITY_SPEED, KIB},
        {"MiB/s", QUANTITY_SPEED, MIB}, {"GiB/s", QUANTITY_SPEED, GIB},
        {"МБ/с", QUANTITY_SPEED, 1e6},  {"Мбайт/с", QUANTITY_SPEED, 1e6},
        {"IOPS", QUANTITY_IOPS, 1},     {"kIOPS", QUANTITY_IOPS, 1e3},
        {"K IOPS", QUANTITY_IOPS, 1e3}, {"K", QUANTITY_IOPS, 1e3},
        {"ns", QUANTITY_TIME, 1e-9},    {"µs", QUANTITY_TIME, 1e-6},
        {"us", QUANTITY_TIME, 1e-6},    {"ms", QUANTITY_TIME, 1e-3},
        {"s", QUANTITY_TIME, 1},        {"sec", QUANTITY_TIME, 1},
        {"seconds", QUANTITY_TIME, 1},  {"с", QUANTITY_TIME, 1},
        {"secs", QUANTITY_TIME, 1},     {"second", QUANTITY_TIME, 1},
        {"msec", QUANTITY_TIME, 1e-3},  {"milliseconds", QUANTITY_TIME, 1e-3},
        {"сек", QUANTITY_TIME, 1},      {"мс", QUANTITY_TIME, 1e-3},
        {"min", QUANTITY_TIME, 60},     {"minutes", QUANTITY_TIME, 60},
        {"h", QUANTITY_TIME, 3600},     {"hours", QUANTITY_TIME, 3600},
        {"d", QUANTITY_TIME, 86400},    {"days", QUANTITY_TIME, 86400},
        {"мин", QUANTITY_TIME, 60},     {"bytes", QUANTITY_SIZE, 1},
        {"MB", QUANTITY_SIZE, 1e6},     {"MiB", QUANTITY_SIZE, MIB},
        {"GiB", QUANTITY_SIZE, GIB},    {"ГБ", QUANTITY_SIZE, 1e9},
        {"Гбайт", QUANTITY_SIZE, 1e9},  {"B", QUANTITY_SIZE, 1},
        {"GB", QUANTITY_SIZE, 1e9},     {"TB", QUANTITY_SIZE, 1e12},
        {"TBW", QUANTITY_SIZE, 1e12},   {"PB", QUANTITY_SIZE, 1e15},
        {"TiB", QUANTITY_SIZE, TIB},    {"points", QUANTITY_SCORE, 1},
        {"score", QUANTITY_SCORE, 1},
    };
    bool bits = isupper((unsigned char)text[0]) && strstr(text, "b/s") != NULL;
    for (size_t i = 0; !bits && i < COUNT_OF(units); i++)
        if (strcasecmp(text, units[i].name) == 0)
            return &units[i];
    return NULL;
}

const struct known_unit *unit_after_number(const char *text)
{
    double value = NAN;
    char unit[32];
    struct error unused;
    if (!isdigit((unsigned char)text[0]) || strchr(text, ' ') == NULL)
        return NULL;
    return number_parse_with_unit(text, MARK_POINT, &value, unit, &unused) ? unit_find(unit) : NULL;
}
