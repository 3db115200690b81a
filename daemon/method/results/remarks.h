/* Flags and deviations. A list starts as {0}, and an arena owns what is in it. */
#pragma once

#include "proto/arena.h"

struct remark {
    const char *code, *message;
};

struct remarks {
    struct remark *items;
    size_t count;
};

/* NULL if there is none. */
const struct remark *remarks_find(const struct remarks *remarks, const char *code);
/* Copies both. A code that is there already is not added. */
void remarks_add(struct arena *arena, struct remarks *remarks, const char *code,
                 const char *message);
void remarks_merge(struct arena *arena, struct remarks *remarks, const struct remarks *more);

/* Appends the messages, as sentences that follow what is there. */
void remarks_join(const struct remarks *remarks, struct buffer *out);

/* [{code, message}] */
json_t *remarks_to_json(const struct remarks *remarks);
struct remarks remarks_from_json(struct arena *arena, const json_t *list);
