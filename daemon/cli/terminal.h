/* Text for a terminal. What users and drives wrote is shown, never obeyed: control characters come
 * out as escapes such as \x1b. */
#pragma once

#include <stdio.h>
#include <sys/ioctl.h>

#include "proto/buffer.h"
#include "proto/json.h"

/* Once, before any width is measured. */
void terminal_open(void);
/* Of the terminal on this descriptor, or the fallback if it is none. */
struct winsize terminal_size(int descriptor, struct winsize fallback);
/* Appends the text, made safe, up to most_columns wide. Gives the columns that it takes. */
size_t terminal_add_safely(struct buffer *out, const char *text, size_t most_columns);
/* One safe line; the newline is added. */
void terminal_say(FILE *out, const char *format, ...) PRINTF_LIKE(2);
/* To standard output: byte for byte if that is not a terminal. */
void terminal_print_document(const char *text, size_t size);
void terminal_print_json(const json_t *json);
