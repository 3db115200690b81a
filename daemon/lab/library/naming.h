/* The rules for the labels, tags and notes of drives, runs and results. */
#pragma once

#include "proto/json.h"

#define NAMING_TAGS_WANTED "a list of at most 50 short texts"

/* A blank label becomes NULL, which stands for none. */
bool naming_settle_label(const char **label, struct error *error);
bool naming_are_tags(const json_t *value);
/* A new list, in which each stands once. */
json_t *naming_distinct_tags(const json_t *tags);
/* Holds a request's "note" to its limit. */
bool naming_check_note(const json_t *request, struct error *error);
