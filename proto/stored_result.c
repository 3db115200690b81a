/* Each number is its name, a NUL, and the double as it lies in memory. */
#include "proto/stored_result.h"

#include <string.h>

void numbers_add(struct buffer *packed, const char *name, double value)
{
    buffer_add(packed, name, strlen(name) + 1);
    buffer_add(packed, &value, sizeof value);
}

bool numbers_take(struct packed_numbers *numbers, const char **name, double *value)
{
    if (numbers->size == 0)
        return false;
    size_t name_bytes = strlen(numbers->data) + 1;
    *name = numbers->data;
    memcpy(value, numbers->data + name_bytes, sizeof *value);
    numbers->data += name_bytes + sizeof *value;
    numbers->size -= name_bytes + sizeof *value;
    return true;
}
