/* The lines of a text file, one at a time in constant memory: gzipped or not, UTF-8 or UTF-16, with
 * any line ending. The reader borrows the descriptor and moves its position. */
#pragma once

#include "proto/error.h"
#include "proto/memory.h"

struct lines;

#define AUTO_LINES CLEANUP(lines_release)

struct lines *lines_open(int descriptor, struct error *error);
/* Sets line to NULL at the end. The caller may change the text, which lasts until the next call. */
bool lines_next(struct lines *lines, char **line, struct error *error);
/* Of the last line given, from 1. */
int lines_number(const struct lines *lines);
void lines_release(struct lines **lines);
