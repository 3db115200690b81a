/* Puts the members of a point, a definition or a bench's facts into words. A key's ending gives its
 * unit: pause_ns 9e11 reads "pause 15 min". */
#pragma once

#include "proto/json.h"

/* "pause" for pause_ns. */
void settings_add_name(struct buffer *out, const char *key);
void settings_add_value(struct buffer *out, const char *key, const json_t *value);
/* Continues a list with "pause 15 min, depth 4", but for the keys of `except`, which may be NULL.
 */
void settings_add_all(struct buffer *out, const json_t *settings, const json_t *except);
/* Continues a list with "pause is 5 s, not 15 min" for each member that differs. */
void settings_add_differences(struct buffer *out, const json_t *own, const json_t *others);
