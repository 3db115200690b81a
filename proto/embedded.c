#include "proto/embedded.h"

#include <string.h>

#include "proto/text.h"

const struct embedded_file *embedded_find(const struct embedded_file *files, const char *name,
                                          const char *suffix)
{
    for (; files->name != NULL; files++)
        if (text_starts_with(files->name, name) && text_equal(files->name + strlen(name), suffix))
            return files;
    return NULL;
}
