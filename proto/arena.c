#include "proto/arena.h"

#include <stdalign.h>
#include <stdio.h>
#include <string.h>

enum { BLOCK_BYTES = 64 << 10 };

struct arena_block {
    struct arena_block *next;
    max_align_t space[];
};

static char *add_block(struct arena *arena, size_t size)
{
    struct arena_block *block = memory_new(1, sizeof *block + size);
    block->next = arena->blocks;
    arena->blocks = block;
    return (char *)block->space;
}

void *arena_new(struct arena *arena, size_t count, size_t item_bytes)
{
    size_t size = (count * item_bytes / alignof(max_align_t) + 1) * alignof(max_align_t);
    if (size > BLOCK_BYTES / 4)
        return add_block(arena, size);
    if (size > arena->free_bytes) {
        arena->free_space = add_block(arena, BLOCK_BYTES);
        arena->free_bytes = BLOCK_BYTES;
    }
    char *memory = arena->free_space;
    arena->free_space += size;
    arena->free_bytes -= size;
    return memory;
}

void *arena_grow(struct arena *arena, void *items, size_t count, size_t item_bytes)
{
    if (count == 0)
        return arena_new(arena, 1, item_bytes);
    bool full = (count & (count - 1)) == 0;
    return full ? memcpy(arena_new(arena, count * 2, item_bytes), items, count * item_bytes)
                : items;
}

const char *arena_copy(struct arena *arena, const char *text)
{
    if (text == NULL)
        return NULL;
    size_t size = strlen(text) + 1;
    return memcpy(arena_new(arena, size, 1), text, size);
}

char *arena_vformat(struct arena *arena, const char *format, va_list arguments)
{
    va_list again;
    va_copy(again, arguments);
    int length = vsnprintf(NULL, 0, format, arguments);
    size_t size = length > 0 ? (size_t)length + 1 : 1;
    char *text = arena_new(arena, size, 1);
    vsnprintf(text, size, format, again);
    va_end(again);
    return text;
}

char *arena_format(struct arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = arena_vformat(arena, format, arguments);
    va_end(arguments);
    return text;
}

json_t *arena_keep(struct arena *arena, json_t *document)
{
    if (arena->documents == NULL)
        arena->documents = json_array();
    json_array_append_new(arena->documents, document);
    return document;
}

json_t *arena_parse(struct arena *arena, const char *text)
{
    return text != NULL ? arena_keep(arena, json_loads(text, JSON_DECODE_ANY, NULL)) : NULL;
}

void arena_free(struct arena *arena)
{
    while (arena->blocks != NULL) {
        struct arena_block *block = arena->blocks;
        arena->blocks = block->next;
        free(block);
    }
    json_decref(arena->documents);
    *arena = (struct arena){0};
}
