/* A file's text as the readers take it: one kind of line end and of space, and no BOM or NUL. */
#pragma once

#include "proto/buffer.h"

/* A NULL encoding means Unicode. */
bool plain_text_read(const char *data, size_t size, const char *encoding, struct buffer *text,
                     struct error *error);
