/* Allocation that ends the process rather than fail, and scope-bound clean-up. Sizes that come from
 * outside are checked against a limit before they get here. */
#pragma once

#include <stddef.h>
#include <stdlib.h>
#include <unistd.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define CLEANUP(function) __attribute__((cleanup(function)))
#define AUTO_FREE CLEANUP(memory_release)
#define AUTO_CLOSE CLEANUP(descriptor_release)
#define NEVER_NULL __attribute__((returns_nonnull))

/* Zeroed. */
NEVER_NULL void *memory_new(size_t count, size_t item_bytes);
NEVER_NULL void *memory_resize(void *memory, size_t count, size_t item_bytes);
NEVER_NULL char *memory_copy_text(const char *text);
/* Makes room for one more zeroed item in an array that has only ever grown this way. */
NEVER_NULL void *memory_grow(void *items, size_t count, size_t item_bytes);

/* Appends a zeroed item and points to it. The array may move. */
#define ARRAY_APPEND(items, count)                                                                 \
    ((items) = memory_grow((items), (count), sizeof(__typeof__(*(items)))), &(items)[(count)++])

/* Hands a scope-bound pointer to a new owner. */
#define TAKE(pointer) ((__typeof__(pointer))memory_take(&(pointer)))

static inline void *memory_take(void *address)
{
    void *taken = *(void **)address;
    *(void **)address = NULL;
    return taken;
}

static inline void memory_release(void *address)
{
    free(*(void **)address);
}

static inline void descriptor_release(const int *descriptor)
{
    if (*descriptor >= 0)
        close(*descriptor);
}
