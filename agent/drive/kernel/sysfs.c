#include "agent/drive/kernel/sysfs.h"

#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "proto/text.h"

struct path path_format(const char *format, ...)
{
    struct path path;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(path.text, sizeof path.text, format, arguments);
    va_end(arguments);
    return path;
}

struct path path_resolve(const char *path)
{
    struct path resolved;
    if (realpath(path, resolved.text) == NULL)
        resolved.text[0] = '\0';
    return resolved;
}

const char *path_last_part(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash != NULL ? slash + 1 : path;
}

bool path_exists(const char *folder, const char *name)
{
    return access(path_format("%s/%s", folder, name).text, F_OK) == 0;
}

glob_t path_find(const char *folder, const char *pattern)
{
    glob_t found = {0};
    glob(path_format("%s/%s", folder, pattern).text, 0, NULL, &found);
    return found;
}

size_t sysfs_bytes(const char *folder, const char *name, void *data, size_t capacity)
{
    AUTO_CLOSE int descriptor = open(path_format("%s/%s", folder, name).text, O_RDONLY | O_CLOEXEC);
    ssize_t size = descriptor < 0 ? 0 : read(descriptor, data, capacity);
    return size < 0 ? 0 : (size_t)size;
}

static struct attribute trimmed(char *text)
{
    struct attribute attribute;
    text[strcspn(text, "\n")] = '\0';
    text_copy(attribute.text, sizeof attribute.text, text_trim(text));
    return attribute;
}

struct attribute sysfs_text(const char *folder, const char *name)
{
    struct attribute raw = {0};
    sysfs_bytes(folder, name, raw.text, sizeof raw.text - 1);
    return trimmed(raw.text);
}

uint64_t sysfs_count(const char *folder, const char *name)
{
    return strtoull(sysfs_text(folder, name).text, NULL, 10);
}

struct attribute sysfs_keyed(const char *folder, const char *name, const char *key)
{
    char content[8192] = {0}, *rest = NULL;
    sysfs_bytes(folder, name, content, sizeof content - 1);
    for (char *line = strtok_r(content, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest)) {
        if (!text_starts_with(line, key))
            continue;
        char *value = line + strlen(key);
        value += strspn(value, " \t");
        if (*value == ':' || *value == '=')
            return trimmed(value + 1);
    }
    return (struct attribute){0};
}

struct attribute sysfs_choice(const char *folder, const char *name)
{
    struct attribute all = sysfs_text(folder, name);
    char *start = strchr(all.text, '[');
    if (start == NULL)
        return all;
    start[strcspn(start, "]")] = '\0';
    return trimmed(start + 1);
}

struct path sysfs_ancestor_with(const char *folder, const char *name)
{
    struct path at = path_resolve(folder);
    while (strstr(at.text, "/sys/devices/") != NULL) {
        if (path_exists(at.text, name))
            return at;
        *strrchr(at.text, '/') = '\0';
    }
    return (struct path){0};
}

bool sysfs_write(const char *folder, const char *name, const char *text)
{
    AUTO_CLOSE int descriptor =
        open(path_format("%s/%s", folder, name).text, O_WRONLY | O_TRUNC | O_CLOEXEC);
    return descriptor >= 0 && write(descriptor, text, strlen(text)) == (ssize_t)strlen(text);
}
