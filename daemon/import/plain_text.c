#include "daemon/import/plain_text.h"

#include <string.h>

#include "proto/decoder.h"
#include "proto/text.h"

/* No text has these, but letters of UTF-16 that were taken for UTF-8 do. */
#define STRAY_CONTROLS "\x01\x02\x03\x04\x05\x06"

/* Returns how many bytes of the text it stands for. */
static size_t add_plain(const char *text, struct buffer *out)
{
    static const char *const spellings[][2] = {{"\r\n", "\n"},  {"\r", "\n"},    {"\u00a0", " "},
                                               {"\u2009", " "}, {"\u202f", " "}, {"\ufeff", ""}};
    for (size_t i = 0; i < COUNT_OF(spellings); i++) {
        if (text_starts_with(text, spellings[i][0])) {
            buffer_add_text(out, spellings[i][1]);
            return strlen(spellings[i][0]);
        }
    }
    if (text[0] == '\0')
        return 1;
    if (strchr(STRAY_CONTROLS, text[0]) != NULL) {
        buffer_add_text(out, DECODER_DAMAGE);
        return 1;
    }
    size_t length = 1 + strcspn(text + 1, STRAY_CONTROLS "\r\xc2\xe2\xef");
    buffer_add(out, text, length);
    return length;
}

bool plain_text_read(const char *data, size_t size, const char *encoding, struct buffer *text,
                     struct error *error)
{
    AUTO_BUFFER struct buffer decoded = {0};
    if (!decoder_read_all(encoding, data, size, &decoded, error))
        return false;
    buffer_add(text, "", 0);
    for (size_t at = 0; at < decoded.size;)
        at += add_plain(decoded.data + at, text);
    return true;
}
