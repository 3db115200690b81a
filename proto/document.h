/* A YAML or JSON file that a person wrote, as a tree that remembers its lines, so that a mistake
 * can be named with its line and key. The caller owns the root, and the root owns the rest. */
#pragma once

#include <stddef.h>

#include "proto/error.h"
#include "proto/memory.h"

enum { DOCUMENT_MAX_BYTES = 1 << 20 };

enum node_type { NODE_TEXT, NODE_LIST, NODE_MAP };

struct node {
    enum node_type type;
    int line;
    char *key;  /* in its map; a list's items carry the list's key; NULL at the root */
    char *text; /* of NODE_TEXT: numbers and booleans too are left as written */
    struct node *children;
    size_t count;
};

#define AUTO_DOCUMENT CLEANUP(document_release)

/* The root is always a map; an empty file gives an empty one. Takes UTF-8, or UTF-16 with a BOM. */
struct node *document_parse(const char *text, size_t size, struct error *error);
void document_release(struct node **root);

const struct node *node_find(const struct node *map, const char *key);
/* Refuses anything but a map whose keys are all in the NULL-terminated list. */
bool node_check_keys(const struct node *map, const char *const allowed[], struct error *error);
/* The node's single value, or NULL with the mistake named. */
const char *node_text(const struct node *node, struct error *error);
/* Puts "line 7: KEY: " before the error's message. Returns false. */
bool node_blame(const struct node *node, struct error *error);
