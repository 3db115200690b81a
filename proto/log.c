#include "proto/log.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "proto/clock.h"
#include "proto/text.h"

static void write_line(const char *level, const char *format, va_list arguments)
{
    char message[1536];
    vsnprintf(message, sizeof message, format, arguments);
    /* Text from users and drives must not forge a line or steer a terminal. */
    AUTO_FREE char *line = text_repair_utf8(message, strlen(message));
    for (char *at = line; *at != '\0'; at++)
        memset(at, ' ', text_control_bytes(at));
    fprintf(stderr, "%s %s %s\n", clock_format(clock_wall_ms()).text, level, line);
}

void log_info(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    write_line("info", format, arguments);
    va_end(arguments);
}

void log_warning(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    write_line("warning", format, arguments);
    va_end(arguments);
}

void log_error(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    write_line("error", format, arguments);
    va_end(arguments);
}
