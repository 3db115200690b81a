/* Letter case in any alphabet. */
#pragma once

#include "proto/memory.h"

/* A copy in lower case and with its accents composed, which the caller frees. Text that is not
 * UTF-8 stays as it is. */
NEVER_NULL char *letters_lower(const char *text);
