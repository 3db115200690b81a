/* Numbers and lists in the words of a review. */
#pragma once

#include "proto/buffer.h"
#include "proto/units.h"

/* "a seventh of", "37% of", "1.6 times": to stand before what it is a share of. */
struct figure phrase_share(double share);
/* "first", "12th" */
struct figure phrase_ordinal(unsigned place);
/* "a, b and c"; beyond `most` items, "a, b and 7 more". */
void phrase_add_list(struct buffer *out, const char *const items[], size_t count, size_t most);
