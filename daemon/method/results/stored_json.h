/* Reads the store's documents with simdjson: a large comparison has a few hundred thousand, which
 * take jansson's parser ten times as long. */
#pragma once

#include <jansson.h>
#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The caller owns it. NULL if the text is no JSON. */
json_t *stored_json_parse(const char *text);
/* Each member that is a number; its name lasts for the visit. False if the text is no object. */
bool stored_json_visit_numbers(const char *text,
                               void (*visit)(void *context, const char *name, double value),
                               void *context);

#ifdef __cplusplus
}
#endif
