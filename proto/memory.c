#include "proto/memory.h"

#include <stdbool.h>
#include <stdio.h>
#include <string.h>

static void *checked(void *memory)
{
    if (memory == NULL) {
        fputs("out of memory\n", stderr);
        abort();
    }
    return memory;
}

void *memory_new(size_t count, size_t item_bytes)
{
    return checked(calloc(count > 0 ? count : 1, item_bytes));
}

void *memory_resize(void *memory, size_t count, size_t item_bytes)
{
    return checked(reallocarray(memory, count > 0 ? count : 1, item_bytes));
}

char *memory_copy_text(const char *text)
{
    return checked(strdup(text));
}

void *memory_grow(void *items, size_t count, size_t item_bytes)
{
    bool power_of_two = (count & (count - 1)) == 0;
    if (power_of_two)
        items = memory_resize(items, count * 2, item_bytes);
    memset((char *)items + count * item_bytes, 0, item_bytes);
    return items;
}
