/* Whole numbers in as few bytes as they need (LEB128), for the packed forms. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "proto/buffer.h"

/* Reading past the end gives 0 and sets broken, so a caller checks once, at the end. */
struct varint_reader {
    const unsigned char *at;
    size_t left;
    bool broken;
};

void varint_write(struct buffer *out, uint64_t value);
uint64_t varint_read(struct varint_reader *reader);
/* Short when the value is near the guess, on either side. */
void varint_write_near(struct buffer *out, uint64_t value, uint64_t guess);
uint64_t varint_read_near(struct varint_reader *reader, uint64_t guess);
