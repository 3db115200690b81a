#include "proto/varint.h"

enum { MAX_BYTES = 10, MORE = 0x80 };

void varint_write(struct buffer *out, uint64_t value)
{
    unsigned char *bytes = (unsigned char *)buffer_reserve(out, MAX_BYTES);
    size_t size = 0;
    for (; value >= MORE; value >>= 7)
        bytes[size++] = (unsigned char)(value | MORE);
    bytes[size++] = (unsigned char)value;
    buffer_commit(out, size);
}

uint64_t varint_read(struct varint_reader *reader)
{
    uint64_t value = 0;
    for (unsigned shift = 0; shift < 64 && reader->left > 0; shift += 7) {
        unsigned char byte = *reader->at++;
        reader->left--;
        value |= (uint64_t)(byte & ~MORE) << shift;
        if (byte < MORE)
            return value;
    }
    reader->broken = true;
    return 0;
}

void varint_write_near(struct buffer *out, uint64_t value, uint64_t guess)
{
    uint64_t difference = value - guess;
    varint_write(out, difference >> 63 ? ~(difference << 1) : difference << 1);
}

uint64_t varint_read_near(struct varint_reader *reader, uint64_t guess)
{
    uint64_t folded = varint_read(reader);
    return guess + (folded & 1 ? ~(folded >> 1) : folded >> 1);
}
