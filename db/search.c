#include "db/search.h"

#include <string.h>
#include <unicode/ucasemap.h>

#include "proto/memory.h"

/* Folding makes no character more than three times as long. */
enum { MOST_GROWTH = 3 };

static char *fold_case(const UCaseMap *map, sqlite3_value *value)
{
    const char *text = (const char *)sqlite3_value_text(value);
    int size = sqlite3_value_bytes(value);
    char *folded = memory_new((size_t)size + 1, MOST_GROWTH);
    UErrorCode status = U_ZERO_ERROR;
    ucasemap_utf8FoldCase(map, folded, MOST_GROWTH * size, text, size, &status);
    return folded;
}

static void has_words(sqlite3_context *context, int count, sqlite3_value **values)
{
    const UCaseMap *map = sqlite3_user_data(context);
    AUTO_FREE char *text = fold_case(map, values[0]);
    AUTO_FREE char *search = fold_case(map, values[1]);
    bool has_all = true;
    for (char *rest = search; has_all && rest != NULL;)
        has_all = strstr(text, strsep(&rest, " \t")) != NULL;
    sqlite3_result_int(context, has_all);
}

static void close_map(void *map)
{
    ucasemap_close(map);
}

bool db_add_search(sqlite3 *sqlite)
{
    UErrorCode status = U_ZERO_ERROR;
    UCaseMap *map = ucasemap_open("", 0, &status);
    if (U_FAILURE(status))
        return false;
    return sqlite3_create_function_v2(sqlite, "has_words", 2, SQLITE_UTF8 | SQLITE_DETERMINISTIC,
                                      map, has_words, NULL, NULL, close_map) == SQLITE_OK;
}
