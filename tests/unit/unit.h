/* cmocka, and the assertions that the unit tests share. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "proto/error.h"

/* cmocka's own does not tell the analyser that a failure ends the test. */
__attribute__((noreturn)) void unit_fail(const char *file, int line, const char *what,
                                         const char *detail);
void unit_check_contains(const char *text, const char *part, const char *file, int line);
void unit_check_near(double got, double want, double share, const char *file, int line);

/* For a call that returns false or NULL and fills `error`: shows the message if it fails. */
#define assert_ok(call, error)                                                                     \
    ((call) ? (void)0 : unit_fail(__FILE__, __LINE__, #call, (error).message))
#define assert_present(pointer)                                                                    \
    ((pointer) != NULL ? (void)0 : unit_fail(__FILE__, __LINE__, #pointer, "is NULL"))
#define assert_contains(text, part) unit_check_contains(text, part, __FILE__, __LINE__)
#define assert_near(got, want, share)                                                              \
    unit_check_near((double)(got), (double)(want), share, __FILE__, __LINE__)

/* A new empty folder, and its removal with all in it. The second call frees the path. */
char *unit_make_folder(void);
void unit_remove_folder(char *path);
