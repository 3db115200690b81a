/* The SQL function has_words(TEXT, SEARCH): whether each word of the search is somewhere in the
 * text, in any letter case of any alphabet. */
#pragma once

#include <sqlite3.h>
#include <stdbool.h>

bool db_add_search(sqlite3 *sqlite);
