/* Small readers for the kernel's attribute files. A file that is missing reads as empty. */
#pragma once

#include <glob.h>
#include <limits.h>
#include <stdint.h>

#include "proto/error.h"
#include "proto/memory.h"

/* Both are returned by value, so `.text` lives to the end of its statement. */
struct attribute {
    char text[256];
};

struct path {
    char text[PATH_MAX];
};

#define AUTO_GLOB CLEANUP(globfree)

struct path path_format(const char *format, ...) PRINTF_LIKE(1);
/* With every link followed; "" if it does not exist. */
struct path path_resolve(const char *path);
const char *path_last_part(const char *path);
bool path_exists(const char *folder, const char *name);
/* The paths that match a pattern below a folder, sorted. */
glob_t path_find(const char *folder, const char *pattern);

/* Its first line, trimmed. */
struct attribute sysfs_text(const char *folder, const char *name);
uint64_t sysfs_count(const char *folder, const char *name);
/* The number of bytes read. */
size_t sysfs_bytes(const char *folder, const char *name, void *data, size_t capacity);
/* The rest of the first line that starts with the key, without a leading ':' or '='. */
struct attribute sysfs_keyed(const char *folder, const char *name, const char *key);
/* "none" out of "[none] mq-deadline". */
struct attribute sysfs_choice(const char *folder, const char *name);
/* The nearest of a folder and those above it that holds this name; "" if none does. */
struct path sysfs_ancestor_with(const char *folder, const char *name);
bool sysfs_write(const char *folder, const char *name, const char *text);
