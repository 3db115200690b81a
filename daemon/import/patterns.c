#include "daemon/import/patterns.h"

#include <ctype.h>
#include <string.h>

#include "proto/text.h"

void pattern_compile(regex_t *pattern, const char *expression)
{
    if (regcomp(pattern, expression, REG_EXTENDED | REG_ICASE) != 0)
        abort();
}

bool pattern_find(const regex_t *pattern, const char *line, struct match *match)
{
    match->line = line;
    if (strnlen(line, MATCH_MAX_LINE_BYTES) == MATCH_MAX_LINE_BYTES)
        return false;
    return regexec(pattern, line, MATCH_MAX_PARTS, match->parts, 0) == 0;
}

bool match_has(const struct match *match, int part)
{
    return match->parts[part].rm_so >= 0;
}

char *match_text(const struct match *match, int part)
{
    const regmatch_t *span = &match->parts[part];
    if (!match_has(match, part))
        return memory_copy_text("");
    return text_format("%.*s", (int)(span->rm_eo - span->rm_so), match->line + span->rm_so);
}

double match_number(const struct match *match, int part, double absent)
{
    if (!match_has(match, part))
        return absent;
    AUTO_FREE char *text = match_text(match, part);
    char *comma = strchr(text, ',');
    if (comma != NULL)
        *comma = '.';
    return strtod(text, NULL);
}

int match_letter(const struct match *match, int part)
{
    const regmatch_t *span = &match->parts[part];
    return span->rm_eo > span->rm_so ? tolower((unsigned char)match->line[span->rm_so]) : 0;
}
