/* Letter case in any alphabet. */
#pragma once

#include "proto/memory.h"

/* A copy in lower case, which the caller frees. Text that is not UTF-8 stays as it is. */
NEVER_NULL char *letters_lower(const char *text);
