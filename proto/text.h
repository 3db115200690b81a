/* Small string helpers. Whoever receives a char * frees it. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "proto/buffer.h"
#include "proto/error.h"
#include "proto/memory.h"

enum { NAME_MAX_BYTES = 64 };

/* False if either is NULL. */
bool text_equal(const char *a, const char *b);
bool text_starts_with(const char *text, const char *prefix);
NEVER_NULL char *text_format(const char *format, ...) PRINTF_LIKE(1);
/* Cuts the text to fit. */
void text_copy(char *destination, size_t capacity, const char *text);
/* Cuts white space off both ends, in place, and returns the new start. */
char *text_trim(char *text);
/* The length of the UTF-8 character that starts here, or 0 if it is not one. */
size_t text_character_bytes(const char *text, size_t size);
bool text_is_utf8(const char *text, size_t size);
/* A copy with U+FFFD for each byte that is not UTF-8. */
NEVER_NULL char *text_repair_utf8(const char *text, size_t size);
/* The line, from 1, that a place in the text is on. */
int text_line_at(const char *text, const char *place);
/* The place of a word in a NULL-terminated list, or -1. */
int text_find_word(const char *const words[], const char *word);
/* "a, b or c" from a NULL-terminated list. */
NEVER_NULL char *text_join_words(const char *const words[]);
/* A name that is safe in URLs and paths. `what` is for the message: "a suite's name". */
bool text_check_name(const char *name, const char *what, struct error *error);
/* The length of the character that starts here if it steers a terminal or reorders the text around
 * it, as control characters and bidirectional overrides do; else 0. */
size_t text_control_bytes(const char *text);
