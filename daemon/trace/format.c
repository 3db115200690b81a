#include "daemon/trace/format.h"

#include <ctype.h>

#include "proto/clock.h"

static bool is_blank(char character)
{
    return character == ' ' || character == '\t';
}

size_t trace_split_words(char *line, char **words, size_t most)
{
    size_t count = 0;
    for (char *at = line;; count++) {
        while (is_blank(*at))
            *at++ = '\0';
        if (*at == '\0')
            return count;
        if (count < most)
            words[count] = at;
        while (*at != '\0' && !is_blank(*at))
            at++;
    }
}

static const char *scan_digits(const char *text, uint64_t unit, uint64_t *value)
{
    const char *at = text;
    for (*value = 0; isdigit((unsigned char)*at); at++)
        if (__builtin_mul_overflow(*value, 10, value) ||
            __builtin_add_overflow(*value, *at - '0', value))
            return NULL;
    return at == text || __builtin_mul_overflow(*value, unit, value) || *value > INT64_MAX ? NULL
                                                                                           : at;
}

bool trace_parse_number(const char *text, uint64_t unit, const char *what, uint64_t *value,
                        struct error *error)
{
    const char *end = scan_digits(text, unit, value);
    if (end == NULL || *end != '\0')
        return error_set(error, ERROR_INVALID, "the %s \"%.40s\" is not a whole number in range",
                         what, text);
    return true;
}

const char *trace_scan_seconds(const char *text, uint64_t *ns)
{
    const char *at = scan_digits(text, NS_PER_S, ns);
    if (at == NULL || (*at != '.' && *at != ','))
        return at;
    uint64_t place = NS_PER_S;
    for (at++; isdigit((unsigned char)*at); at++) {
        place /= 10;
        *ns += (uint64_t)(*at - '0') * place;
    }
    return at;
}
