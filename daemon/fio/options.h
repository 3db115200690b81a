/* fio's options as a job file or a report lists them: in order, so that a later one wins. */
#pragma once

#include "proto/error.h"
#include "proto/memory.h"

struct fio_option {
    char *name;  /* fio's main one, whichever alias was written */
    char *value; /* "" if there is none */
    int line;    /* of a job file, or 0 */
};

/* Starts as {0}. The declaring scope owns it. */
struct fio_options {
    struct fio_option *items;
    size_t count;
};

#define AUTO_FIO_OPTIONS CLEANUP(fio_options_free)

void fio_options_add(struct fio_options *options, const char *name, const char *value, int line);
/* Appends the first so many of another list. */
void fio_options_extend(struct fio_options *options, const struct fio_options *more, size_t count);
void fio_options_free(struct fio_options *options);

/* The one that counts, or NULL. */
const struct fio_option *fio_options_find(const struct fio_options *options, const char *name);
/* Of two options that set the same thing, the one that counts, or NULL. */
const struct fio_option *fio_options_find_either(const struct fio_options *options, const char *one,
                                                 const char *other);
const char *fio_options_text(const struct fio_options *options, const char *name,
                             const char *fallback);
/* Whether it is there, and not 0. */
bool fio_options_is_on(const struct fio_options *options, const char *name);

/* Puts "line 7: NAME: " before the error's message. */
void fio_option_write_blame(const struct fio_option *option, struct error *error);
/* Each is false, for `return`. */
#define fio_option_blame(option, error) (fio_option_write_blame(option, error), error_failed())
#define fio_option_refuse(option, error, ...)                                                      \
    (error_write(error, ERROR_INVALID, __VA_ARGS__), fio_option_blame(option, error))
