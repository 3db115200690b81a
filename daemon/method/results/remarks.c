#include "daemon/method/results/remarks.h"

#include "proto/text.h"

const struct remark *remarks_find(const struct remarks *remarks, const char *code)
{
    for (size_t i = 0; i < remarks->count; i++)
        if (text_equal(remarks->items[i].code, code))
            return &remarks->items[i];
    return NULL;
}

/* It makes a new array, because results share equal lists. */
void remarks_add(struct arena *arena, struct remarks *remarks, const char *code,
                 const char *message)
{
    if (remarks_find(remarks, code) != NULL)
        return;
    struct remark *items = arena_new(arena, remarks->count + 1, sizeof *items);
    for (size_t i = 0; i < remarks->count; i++)
        items[i] = remarks->items[i];
    items[remarks->count] = (struct remark){arena_copy(arena, code), arena_copy(arena, message)};
    *remarks = (struct remarks){items, remarks->count + 1};
}

void remarks_merge(struct arena *arena, struct remarks *remarks, const struct remarks *more)
{
    for (size_t i = 0; i < more->count; i++)
        remarks_add(arena, remarks, more->items[i].code, more->items[i].message);
}

void remarks_join(const struct remarks *remarks, struct buffer *out)
{
    for (size_t i = 0; i < remarks->count; i++)
        buffer_format(out, "%s%s", out->size > 0 ? " " : "", remarks->items[i].message);
}

json_t *remarks_to_json(const struct remarks *remarks)
{
    json_t *list = json_array();
    for (size_t i = 0; i < remarks->count; i++)
        json_add_remark(list, remarks->items[i].code, "%s", remarks->items[i].message);
    return list;
}

struct remarks remarks_from_json(struct arena *arena, const json_t *list)
{
    struct remarks remarks = {0};
    size_t index;
    const json_t *remark;
    json_array_foreach (list, index, remark)
        remarks_add(arena, &remarks, json_get_text_or_empty(remark, "code"),
                    json_get_text_or_empty(remark, "message"));
    return remarks;
}
