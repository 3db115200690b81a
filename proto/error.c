#include "proto/error.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static void append(struct error *error, const char *text)
{
    size_t used = strlen(error->message);
    snprintf(error->message + used, sizeof error->message - used, ": %s", text);
}

void error_write(struct error *error, enum error_kind kind, const char *format, ...)
{
    /* Written aside first, so that the old message may be an argument. */
    struct error written = {.kind = kind};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(written.message, sizeof written.message, format, arguments);
    va_end(arguments);
    *error = written;
}

void error_write_errno(struct error *error, int number, const char *format, ...)
{
    bool full = number == ENOSPC || number == EDQUOT;
    struct error written = {.kind = full ? ERROR_UNAVAILABLE : ERROR_SYSTEM};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(written.message, sizeof written.message, format, arguments);
    va_end(arguments);
    char buffer[128];
    append(&written, strerror_r(number, buffer, sizeof buffer));
    *error = written;
}

void error_write_line(struct error *error, int line, const char *format, ...)
{
    struct error written = {.kind = ERROR_INVALID, .line = line};
    size_t used = (size_t)snprintf(written.message, sizeof written.message, "line %d: ", line);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(written.message + used, sizeof written.message - used, format, arguments);
    va_end(arguments);
    *error = written;
}

void error_write_prefix(struct error *error, const char *format, ...)
{
    struct error written = {.kind = error->kind, .line = error->line};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(written.message, sizeof written.message, format, arguments);
    va_end(arguments);
    append(&written, error->message);
    *error = written;
}
