/* The one error convention: a function that can fail takes a struct error last and returns false or
 * NULL. The caller owns the struct, and each layer may prefix the message with its context. */
#pragma once

#include <stdbool.h>

enum error_kind {
    ERROR_SYSTEM,      /* the machine or this program failed, not the user */
    ERROR_MALFORMED,   /* input that cannot be read at all */
    ERROR_INVALID,     /* readable input that is not allowed */
    ERROR_NOT_FOUND,   /* no such thing */
    ERROR_CONFLICT,    /* not possible in the present state */
    ERROR_FORBIDDEN,   /* not for this caller */
    ERROR_TOO_LARGE,   /* above a stated limit */
    ERROR_UNAVAILABLE, /* may work later, as after a full disk */
    ERROR_DRIVE,       /* the drive under test failed a request */
    ERROR_DRIVE_GONE,  /* or is no longer there */
};

struct error {
    enum error_kind kind;
    int line; /* of the user's file, from 1; 0 if there is none */
    char message[768];
};

#define PRINTF_LIKE(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))

void error_write(struct error *error, enum error_kind kind, const char *format, ...) PRINTF_LIKE(3);
void error_write_errno(struct error *error, int number, const char *format, ...) PRINTF_LIKE(3);
void error_write_line(struct error *error, int line, const char *format, ...) PRINTF_LIKE(3);
void error_write_prefix(struct error *error, const char *format, ...) PRINTF_LIKE(2);

static inline bool error_failed(void)
{
    return false;
}

/* After error_write_errno for a request to the drive under test, which a full disk is not. */
static inline bool error_blame_drive(struct error *error)
{
    if (error->kind == ERROR_SYSTEM)
        error->kind = ERROR_DRIVE;
    return false;
}

/* Each of these is false, for `return error_set(...)`. Macros let the analyser see that. */
#define error_set(...) (error_write(__VA_ARGS__), error_failed())
/* "MESSAGE: No such file or directory". A full disk is ERROR_UNAVAILABLE, the rest ERROR_SYSTEM. */
#define error_from_errno(...) (error_write_errno(__VA_ARGS__), error_failed())
/* "line 7: MESSAGE", as ERROR_INVALID. */
#define error_at_line(...) (error_write_line(__VA_ARGS__), error_failed())
/* "CONTEXT: the message so far". */
#define error_prefix(...) (error_write_prefix(__VA_ARGS__), error_failed())
