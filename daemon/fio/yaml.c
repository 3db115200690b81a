#include "daemon/fio/yaml.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "proto/clock.h"
#include "proto/text.h"

enum { MAX_LINE_BYTES = 4096 };

struct exact_unit {
    const char *name;
    uint64_t scale;
};

void suite_yaml_add(struct suite_yaml *yaml, const struct fio_option *option, int line,
                    const char *format, ...)
{
    char text[MAX_LINE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    buffer_format(&yaml->text, "%s\n", text);
    struct yaml_origin *origin = ARRAY_APPEND(yaml->origins, yaml->line_count);
    origin->line = option != NULL ? option->line : line;
    text_copy(origin->option, sizeof origin->option, option != NULL ? option->name : "");
}

void suite_yaml_append(struct suite_yaml *yaml, const struct suite_yaml *more)
{
    buffer_add_text(&yaml->text, buffer_text(&more->text));
    for (size_t i = 0; i < more->line_count; i++)
        *ARRAY_APPEND(yaml->origins, yaml->line_count) = more->origins[i];
}

void suite_yaml_blame(const struct suite_yaml *yaml, struct error *error)
{
    const char *after_line = strstr(error->message, ": ");
    if (error->line < 1 || (size_t)error->line > yaml->line_count || after_line == NULL)
        return;
    const struct yaml_origin *origin = &yaml->origins[error->line - 1];
    AUTO_FREE char *cause = memory_copy_text(after_line + strlen(": "));
    if (origin->line == 0) {
        error_write(error, ERROR_INVALID, "%s", cause);
        error->line = 0;
    } else if (origin->option[0] == '\0') {
        error_write_line(error, origin->line, "in this job, %s", cause);
    } else {
        error_write_line(error, origin->line, "%s: as the suite's %s", origin->option, cause);
    }
}

void suite_yaml_free(struct suite_yaml *yaml)
{
    buffer_free(&yaml->text);
    free(yaml->origins);
}

/* The last unit has the scale 1. */
static struct figure spell(uint64_t amount, const struct exact_unit *unit)
{
    while (amount % unit->scale != 0)
        unit++;
    struct figure figure;
    snprintf(figure.text, sizeof figure.text, "%" PRIu64 "%s", amount / unit->scale, unit->name);
    return figure;
}

struct figure yaml_size(uint64_t bytes)
{
    static const struct exact_unit units[] = {{"GiB", GIB},    {"GB", 1000000000}, {"MiB", MIB},
                                              {"MB", 1000000}, {"KiB", KIB},       {"B", 1}};
    return spell(bytes, units);
}

struct figure yaml_extent(struct extent extent)
{
    if (extent.percent == 0)
        return yaml_size(extent.bytes);
    struct figure figure;
    snprintf(figure.text, sizeof figure.text, "%.7g%%", extent.percent);
    return figure;
}

struct figure yaml_time(uint64_t ns)
{
    static const struct exact_unit units[] = {
        {"h", 3600000000}, {"m", 60000000}, {"s", 1000000}, {"ms", 1000}, {"us", 1}};
    return spell(ns / 1000, units);
}
