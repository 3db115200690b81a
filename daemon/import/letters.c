#include "daemon/import/letters.h"

#include <string.h>
#include <unicode/unorm2.h>
#include <unicode/ustring.h>

/* No step makes text longer than this many times its UTF-8. */
enum { MOST_GROWTH = 4 };

char *letters_lower(const char *text)
{
    int32_t room = MOST_GROWTH * (int32_t)strlen(text) + 1;
    AUTO_FREE UChar *written = memory_new(room, sizeof *written);
    AUTO_FREE UChar *composed = memory_new(room, sizeof *composed);
    AUTO_FREE char *lower = memory_new(room, 1);
    UErrorCode status = U_ZERO_ERROR;
    u_strFromUTF8(written, room, NULL, text, -1, &status);
    unorm2_normalize(unorm2_getNFCInstance(&status), written, -1, composed, room, &status);
    u_strToLower(composed, room, composed, -1, "", &status);
    u_strToUTF8(lower, room, NULL, composed, -1, &status);
    return U_SUCCESS(status) ? TAKE(lower) : memory_copy_text(text);
}
