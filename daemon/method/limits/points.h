/* Which points of a test a limit is about. A point is given by its own settings and by its
 * definition, so this serves planned and measured results of any kind. */
#pragma once

#include "proto/json.h"

/* The value of a setting as a suite names it: "block" also finds "block_bytes". NULL if it has
 * none. */
const json_t *point_find_setting(const json_t *point, const json_t *definition, const char *key);
/* Whether a written value is this one, in any spelling: 4KiB is 4096. */
bool point_value_is(const json_t *value, const char *written);
/* `at` is a limit's, and may be NULL. */
bool point_is_at(const json_t *point, const json_t *definition, const json_t *at);
/* The spec sheet's key for what makers claim of this metric at this point, or NULL. */
const char *point_find_claim(const json_t *point, const char *metric);
