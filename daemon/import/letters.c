#include "daemon/import/letters.h"

#include <locale.h>
#include <pthread.h>
#include <string.h>
#include <wchar.h>
#include <wctype.h>

static locale_t unicode;

static void load_unicode(void)
{
    unicode = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);
}

char *letters_lower(const char *text)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load_unicode);
    locale_t usual = uselocale(unicode);
    size_t room = strlen(text) + 1;
    AUTO_FREE wchar_t *wide = memory_new(room, sizeof *wide);
    size_t count = mbstowcs(wide, text, room);
    char *lower = NULL;
    if (count != (size_t)-1) {
        for (size_t i = 0; i < count; i++)
            wide[i] = (wchar_t)towlower((wint_t)wide[i]);
        lower = memory_new(count + 1, MB_CUR_MAX);
        wcstombs(lower, wide, count * MB_CUR_MAX);
    }
    uselocale(usual);
    return lower != NULL ? lower : memory_copy_text(text);
}
