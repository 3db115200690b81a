#include "daemon/report/pool_remarks.h"

#include "proto/text.h"

enum { MOST_NOTES = 3 };

/* `likely` may be the same list, already in words. */
static const struct worded_remarks *word_remarks(struct arena *arena, const struct remarks *list,
                                                 const char *heading,
                                                 const struct worded_remarks *likely)
{
    if (list->count == 0)
        return NULL;
    if (likely != NULL && likely->list.items == list->items)
        return likely;
    json_auto_t *codes = json_array();
    for (size_t i = 0; i < list->count; i++)
        json_array_append_new(codes, json_text(list->items[i].code));
    AUTO_FREE char *codes_text = json_canonical(codes);
    AUTO_BUFFER struct buffer summary = {0};
    buffer_format(&summary, "%s:", heading);
    remarks_join(list, &summary);
    struct worded_remarks *worded = arena_new(arena, 1, sizeof *worded);
    *worded = (struct worded_remarks){*list, arena_copy(arena, codes_text),
                                      arena_copy(arena, summary.data)};
    return worded;
}

static const struct remarks *get_remarks(const struct reading *reading, bool flags)
{
    return flags ? &reading->flags : &reading->deviations;
}

static size_t count_with_remark(const struct compared_result *own, bool flags, const char *code)
{
    size_t count = 0;
    for (size_t i = 0; i < own->reading_count; i++)
        count += remarks_find(get_remarks(&own->readings[i], flags), code) != NULL;
    return count;
}

/* Each code once, in the words of the first result that has it. */
static struct remarks merge_remarks(struct arena *arena, const struct compared_result *own,
                                    bool flags)
{
    struct remarks merged = {0};
    if (own->reading_count == 1)
        return *get_remarks(own->readings, flags);
    for (size_t i = 0; i < own->reading_count; i++) {
        const struct remarks *list = get_remarks(&own->readings[i], flags);
        for (const struct remark *remark = list->items; remark < list->items + list->count;
             remark++) {
            if (remarks_find(&merged, remark->code) != NULL)
                continue;
            size_t count = count_with_remark(own, flags, remark->code);
            const char *message = remark->message;
            if (count < own->reading_count)
                message = arena_format(arena, "In %zu of %zu results: %s", count,
                                       own->reading_count, message);
            remarks_add(arena, &merged, remark->code, message);
        }
    }
    return merged;
}

static const char *word_pooling(struct arena *arena, const struct compared_result *own,
                                size_t left_out)
{
    AUTO_BUFFER struct buffer text = {0};
    size_t corrected = 0, noted = 0;
    for (size_t i = 0; i < own->reading_count; i++) {
        const struct result *source = own->readings[i].source;
        if (source != NULL && source->note != NULL && noted++ < MOST_NOTES)
            buffer_format(&text, " On run %lld: %s;", (long long)source->run, source->note);
        corrected += source != NULL && source->correction_count > 0;
    }
    if (noted > MOST_NOTES)
        buffer_format(&text, " %zu more results have notes;", noted - MOST_NOTES);
    if (corrected > 0 && own->reading_count > 1)
        buffer_format(&text, " %zu of %zu results have corrected figures;", corrected,
                      own->reading_count);
    if (left_out > 0)
        buffer_format(&text,
                      " %zu of %zu results are left out as unfinished, excluded, spoiled by wrong "
                      "data or defined differently;",
                      left_out, left_out + own->reading_count);
    return text.size > 0 ? arena_format(arena, "%.*s", (int)text.size - 2, text.data + 1) : NULL;
}

void pool_remarks(struct arena *arena, struct compared_result *own, size_t left_out,
                  const struct compared_result *neighbour)
{
    struct remarks deviations = merge_remarks(arena, own, false);
    struct remarks flags = merge_remarks(arena, own, true);
    own->deviations = word_remarks(arena, &deviations, "Nonstandard", neighbour->deviations);
    own->flags = word_remarks(arena, &flags, "Flagged", neighbour->flags);
    if (own->excluded)
        return;
    bool is_alone = own->reading_count + left_out == 1;
    own->note = is_alone ? own->source->note : word_pooling(arena, own, left_out);
}
