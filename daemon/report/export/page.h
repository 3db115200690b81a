/* The frame of a printable HTML page, with the reports' styles in it. */
#pragma once

#include "proto/buffer.h"

void page_open(struct buffer *out, const char *title);
void page_close(struct buffer *out);
