#include "daemon/report/members.h"

#include "proto/text.h"

static const char *get_known(const json_t *document, const char *key)
{
    const char *text = json_get_text_or_empty(document, key);
    return text[0] != '\0' ? text : NULL;
}

static struct member read_member(struct arena *arena, const json_t *document)
{
    double capacity_bytes = json_get_number(document, "capacity_bytes");
    struct member member = {
        .id = json_get_integer(document, "id"),
        .drive = json_get_integer(document, "drive"),
        .model = json_get_text_or_empty(document, "model"),
        .serial = get_known(document, "serial"),
        .firmware = get_known(document, "firmware"),
        .bench = get_known(document, "bench"),
        .bay = get_known(document, "bay"),
        .suite = json_get_text_or_empty(document, "suite"),
        .target = json_get_text_or_empty(document, "target"),
        .state = get_known(document, "state"),
        .acceptance = get_known(document, "acceptance"),
        .objections = json_object_get(document, "objections"),
        .bench_facts = json_get_text_or_empty(document, "bench_facts"),
        .document = document,
    };
    if (capacity_bytes > 0)
        member.capacity = arena_copy(arena, units_format_size(capacity_bytes, UNITS_DECIMAL).text);
    return member;
}

static bool agree_on(const struct member *a, const struct member *b, const char *key)
{
    return text_equal(json_get_text_or_empty(a->document, key),
                      json_get_text_or_empty(b->document, key));
}

/* Other tests of the same drive in the same state. An import's firmware is not known, and its suite
 * says less than its tests do. */
static bool complements(const struct member *a, const struct member *b)
{
    const char *imported = target_kind_names[TARGET_IMPORTED];
    bool has_import = text_equal(a->target, imported) || text_equal(b->target, imported);
    if (a->drive != b->drive || !agree_on(a, b, "own_label"))
        return false;
    if (!has_import && !agree_on(a, b, "firmware"))
        return false;
    return !text_equal(a->suite, b->suite) || !agree_on(a, b, "tests");
}

static bool belongs(enum grouping grouping, const struct compared_run *run,
                    const struct member *member)
{
    const struct member *first = run->members[0];
    switch (grouping) {
    case GROUP_BY_RUN:
        return false;
    case GROUP_BY_DRIVE:
        return first->drive == member->drive;
    case GROUP_BY_MODEL:
        return text_equal(first->model, member->model);
    case GROUP_BY_FIRMWARE:
        return text_equal(first->model, member->model) && agree_on(first, member, "firmware");
    case GROUP_BY_DEFAULT:
        break;
    }
    for (size_t i = 0; i < run->member_count; i++)
        if (!complements(run->members[i], member))
            return false;
    return true;
}

bool members_group(struct comparison *comparison, const json_t *runs, struct error *error)
{
    struct arena *arena = &comparison->arena;
    arena_keep(arena, json_incref((json_t *)runs));
    comparison->member_count = json_array_size(runs);
    comparison->members = arena_new(arena, comparison->member_count, sizeof *comparison->members);
    for (size_t i = 0; i < comparison->member_count; i++) {
        struct member *member = &comparison->members[i];
        *member = read_member(arena, json_array_get(runs, i));
        while (member->column < comparison->run_count &&
               !belongs(comparison->grouping, &comparison->runs[member->column], member))
            member->column++;
        if (member->column == COMPARISON_MAX_RUNS)
            return error_set(error, ERROR_INVALID,
                             "runs: a comparison has 1 to %d runs or groups, and these %zu make "
                             "more: choose fewer, or group them by model or firmware",
                             COMPARISON_MAX_RUNS, comparison->member_count);
        if (member->column == comparison->run_count)
            *ARENA_APPEND(arena, comparison->runs, comparison->run_count) =
                (struct compared_run){0};
        struct compared_run *run = &comparison->runs[member->column];
        *ARENA_APPEND(arena, run->members, run->member_count) = member;
    }
    return true;
}
