/* Memory that is freed all at once: a report is thousands of small things that live equally long.
 * An arena starts as {0}, and owns all that these functions return. */
#pragma once

#include <stdarg.h>

#include "proto/json.h"
#include "proto/memory.h"

struct arena {
    struct arena_block *blocks;
    char *free_space;
    size_t free_bytes;
    json_t *documents;
};

#define AUTO_ARENA CLEANUP(arena_free)

/* Zeroed. */
NEVER_NULL void *arena_new(struct arena *arena, size_t count, size_t item_bytes);
/* As memory_grow. */
NEVER_NULL void *arena_grow(struct arena *arena, void *items, size_t count, size_t item_bytes);
/* NULL stays NULL. */
const char *arena_copy(struct arena *arena, const char *text);
NEVER_NULL char *arena_format(struct arena *arena, const char *format, ...) PRINTF_LIKE(2);
NEVER_NULL char *arena_vformat(struct arena *arena, const char *format, va_list arguments);
/* Takes the reference, and returns the document. NULL stays NULL. */
json_t *arena_keep(struct arena *arena, json_t *document);
/* NULL if the text is NULL or no JSON. */
json_t *arena_parse(struct arena *arena, const char *text);
void arena_free(struct arena *arena);

/* Appends a zeroed item and points to it. The array may move. */
#define ARENA_APPEND(arena, items, count)                                                          \
    ((items) = arena_grow((arena), (items), (count), sizeof(__typeof__(*(items)))),                \
     &(items)[(count)++])
