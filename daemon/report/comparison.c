#include "daemon/report/comparison.h"

#include <string.h>

const char *const grouping_names[] = {"run", "drive", "model", "firmware", NULL};

void comparison_release(struct comparison **comparison)
{
    struct comparison *released = memory_take(comparison);
    if (released == NULL)
        return;
    for (size_t i = 0; i < released->arena_count; i++)
        arena_free(released->arenas[i]);
    arena_free(&released->arena);
    free(released);
}

struct arena *comparison_add_arena(struct comparison *comparison)
{
    struct arena *arena = arena_new(&comparison->arena, 1, sizeof *arena);
    *ARENA_APPEND(&comparison->arena, comparison->arenas, comparison->arena_count) = arena;
    return arena;
}

struct row *line_find_row(const struct line *line, const char *name)
{
    for (size_t i = 0; i < line->row_count; i++)
        if (line->rows[i].metric->name[0] == name[0] &&
            strcmp(line->rows[i].metric->name, name) == 0)
            return &line->rows[i];
    return NULL;
}

const struct point *line_definition(const struct line *line)
{
    return line->variants[line->ranked_variant].definition;
}

const struct result *line_example(const struct line *line)
{
    return line->variants[line->ranked_variant].example;
}

const char *row_base_unit(const struct row *row)
{
    return row->own_unit != NULL ? row->own_unit : metric_base_unit(row->metric->unit);
}
