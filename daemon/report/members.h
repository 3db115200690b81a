/* Decides which of the chosen runs stand as one. */
#pragma once

#include "daemon/report/comparison.h"

/* Sets the comparison's members, and its runs as far as their lists of members. */
bool members_group(struct comparison *comparison, const json_t *runs, struct error *error);
