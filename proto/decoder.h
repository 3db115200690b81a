/* Turns the bytes of a saved file into UTF-8. ICU tells which form of Unicode it has. */
#pragma once

#include "proto/buffer.h"

/* What decoder_read_all puts for a byte that is not of the encoding. */
#define DECODER_DAMAGE "\ufffd"

/* Appends the text of a whole file, without its BOM. A NULL encoding means Unicode. */
bool decoder_read_all(const char *encoding, const char *data, size_t size, struct buffer *out,
                      struct error *error);

/* For a file too large to hold. A byte that is not of its encoding becomes an escape such as %XC0,
 * so that names which differ stay different. */
struct decoder;

#define AUTO_DECODER CLEANUP(decoder_release)

struct decoder *decoder_open(const char *start, size_t size, struct error *error);
/* Appends the text of the next bytes, which may end within a character unless they are the last. */
void decoder_add(struct decoder *decoder, const char *data, size_t size, bool last,
                 struct buffer *out);
void decoder_release(struct decoder **decoder);
