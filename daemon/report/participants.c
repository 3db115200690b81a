/* A new comparison: its runs, with their labels, colours, marks and bases. */
#include "daemon/report/members.h"
#include "proto/text.h"

enum { MOST_NAMED = 4 };

/* The values that members have under a key, each once: "east, west and 3 more". */
struct distinct {
    const char *text; /* NULL if none has one */
    size_t count;
};

static struct distinct list_distinct(struct arena *arena, const struct member *const *members,
                                     size_t member_count, const char *key)
{
    json_auto_t *seen = json_object();
    AUTO_BUFFER struct buffer names = {0};
    for (size_t i = 0; i < member_count; i++) {
        const char *name = json_get_text_or_empty(members[i]->document, key);
        if (name[0] == '\0' || json_object_get(seen, name) != NULL)
            continue;
        json_object_set_new(seen, name, json_true());
        if (json_object_size(seen) <= MOST_NAMED)
            buffer_format(&names, "%s%s", names.size > 0 ? ", " : "", name);
    }
    size_t count = json_object_size(seen);
    if (count > MOST_NAMED)
        buffer_format(&names, " and %zu more", count - MOST_NAMED);
    return (struct distinct){arena_copy(arena, names.data), count};
}

static bool is_imported(const struct member *member)
{
    return text_equal(member->target, target_kind_names[TARGET_IMPORTED]);
}

/* An import knows less of a drive than the lab does. */
static const struct member *choose_spokesman(const struct compared_run *run)
{
    for (size_t i = 0; i < run->member_count; i++)
        if (!is_imported(run->members[i]))
            return run->members[i];
    return run->members[0];
}

static void merge_members(struct arena *arena, struct compared_run *run)
{
    static const char *const keys[] = {"serial", "firmware", "interface", "bench", "suite"};
    json_t *ids = json_array(), *deviations = json_array();
    json_auto_t *drives = json_object();
    bool all_imported = is_imported(choose_spokesman(run));
    for (size_t i = 0; i < run->member_count; i++) {
        const struct member *member = run->members[i];
        json_array_append_new(ids, json_integer(member->id));
        /* Beside the lab's own runs, an import's doubts stand on its figures alone. */
        if (is_imported(member) == all_imported)
            json_merge_remarks(deviations, json_object_get(member->document, "deviations"));
        json_object_setn_new_nocheck(drives, (const char *)&member->drive, sizeof member->drive,
                                     json_true());
        if (!text_equal(member->state, "done"))
            json_set_text(run->document, "state", member->state);
        if (!text_equal(member->capacity, run->members[0]->capacity) &&
            json_object_size(drives) > 1)
            json_object_set_new(run->document, "capacity_bytes", json_null());
    }
    run->drive_count = json_object_size(drives);
    json_object_set_new(run->document, "runs", ids);
    json_object_set_new(run->document, "deviations", deviations);
    json_set_count(run->document, "drives", run->drive_count);
    for (size_t i = 0; run->member_count > 1 && i < COUNT_OF(keys); i++) {
        struct distinct values = list_distinct(arena, run->members, run->member_count, keys[i]);
        if (values.count > 0)
            json_set_text(run->document, keys[i], values.text);
    }
}

static void add_mark(struct arena *arena, struct compared_run *run, const char *mark)
{
    json_array_append_new(json_object_get(run->document, "marks"), json_text(mark));
    run->marks = run->marks == NULL ? mark : arena_format(arena, "%s, %s", run->marks, mark);
}

static void add_marks(struct arena *arena, struct compared_run *run)
{
    bool standard = json_array_size(json_object_get(run->document, "deviations")) == 0;
    json_set_flag(run->document, "standard", standard);
    json_object_set_new(run->document, "marks", json_array());
    if (run->drive_count > 1)
        add_mark(arena, run, arena_format(arena, "%zu drives", run->drive_count));
    for (const char *const *target = &target_kind_names[TARGET_STAND_IN]; *target != NULL;
         target++) {
        size_t count = 0;
        for (size_t i = 0; i < run->member_count; i++)
            count += text_equal(run->members[i]->target, *target);
        if (count > 0)
            add_mark(
                arena, run,
                arena_format(arena, "%s%s", count < run->member_count ? "partly " : "", *target));
    }
    if (!standard)
        add_mark(arena, run, "nonstandard");
    if (!text_equal(json_get_text(run->document, "state"), "done"))
        add_mark(arena, run, "incomplete");
}

static void describe_run(struct arena *arena, struct compared_run *run)
{
    static const char *const unshown[] = {
        "spec",        "bench_facts", "bay",           "tests",        "own_label",
        "drive_label", "objections",  "health_before", "health_after", "acceptance"};
    const struct member *spokesman = choose_spokesman(run);
    run->id = run->members[0]->id;
    run->target = spokesman->target;
    run->spec = json_object_get(spokesman->document, "spec");
    run->document = arena_keep(arena, json_copy((json_t *)spokesman->document));
    for (size_t i = 0; i < COUNT_OF(unshown); i++)
        json_object_del(run->document, unshown[i]);
    json_set_integer(run->document, "id", run->id);
    merge_members(arena, run);
    add_marks(arena, run);
}

static const char *name_run(struct comparison *comparison, const struct compared_run *run)
{
    const struct member *first = choose_spokesman(run);
    const char *drive_label = json_get_text(first->document, "drive_label");
    if (comparison->grouping == GROUP_BY_FIRMWARE && first->firmware != NULL)
        return arena_format(&comparison->arena, "%s (%s)", first->model, first->firmware);
    if (comparison->grouping == GROUP_BY_FIRMWARE || comparison->grouping == GROUP_BY_MODEL)
        return first->model;
    if (comparison->grouping == GROUP_BY_DRIVE && drive_label != NULL)
        return drive_label;
    return json_get_text_or_empty(first->document, "label");
}

/* Whether it has a value under the key that no other of its name has. NULL asks for the name. */
static bool is_told_apart(const struct comparison *comparison, const struct compared_run *run,
                          const char *key)
{
    const char *value = key != NULL ? json_get_text_or_empty(run->document, key) : NULL;
    for (const struct compared_run *other = comparison->runs;
         other < comparison->runs + comparison->run_count; other++)
        if (other != run && text_equal(other->label, run->label) &&
            (key == NULL || text_equal(json_get_text(other->document, key), value)))
            return false;
    return key == NULL || value[0] != '\0';
}

static const char *choose_label(struct comparison *comparison, const struct compared_run *run)
{
    static const char *const keys[] = {"serial", "firmware"};
    if (is_told_apart(comparison, run, NULL))
        return run->label;
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (is_told_apart(comparison, run, keys[i]))
            return arena_format(&comparison->arena, "%s (%s)", run->label,
                                json_get_text(run->document, keys[i]));
    const char *serial = json_get_text_or_empty(run->document, "serial");
    bool has_twin = false;
    for (size_t i = 0; i < comparison->run_count; i++)
        has_twin |= text_equal(comparison->runs[i].label, run->label) &&
                    comparison->runs[i].members[0]->drive != run->members[0]->drive;
    if (has_twin && serial[0] != '\0')
        return arena_format(&comparison->arena, "%s (%s, run %lld)", run->label, serial,
                            (long long)run->id);
    return arena_format(&comparison->arena, "%s (run %lld)", run->label, (long long)run->id);
}

static void choose_labels(struct comparison *comparison)
{
    const char *labels[COMPARISON_MAX_RUNS];
    size_t count = comparison->run_count;
    for (size_t i = 0; i < count; i++)
        comparison->runs[i].label = name_run(comparison, &comparison->runs[i]);
    for (size_t i = 0; i < count; i++)
        labels[i] = choose_label(comparison, &comparison->runs[i]);
    for (size_t i = 0; i < count; i++) {
        comparison->runs[i].label = labels[i];
        json_set_text(comparison->runs[i].document, "label", labels[i]);
    }
}

/* Each drive keeps its own colour if it can; only then do the rest take free ones. */
static void choose_colours(struct comparison *comparison)
{
    bool taken[PALETTE_COLOURS] = {false}, settled[COMPARISON_MAX_RUNS] = {false};
    for (int step = 0; step <= PALETTE_COLOURS; step++) {
        for (size_t i = 0; i < comparison->run_count; i++) {
            struct compared_run *run = &comparison->runs[i];
            if (settled[i])
                continue;
            int64_t drive = json_get_integer(run->document, "drive");
            run->colour = (int)((drive + PALETTE_COLOURS - 1 + step) % PALETTE_COLOURS);
            settled[i] = !taken[run->colour];
            taken[run->colour] = true;
        }
    }
    for (size_t i = 0; i < comparison->run_count; i++)
        json_set_integer(comparison->runs[i].document, "colour", comparison->runs[i].colour);
}

static const struct compared_run *choose_base(const struct comparison *comparison,
                                              const struct compared_run *run)
{
    const struct compared_run *base = comparison->reference;
    if (base == NULL && comparison->grouping == GROUP_BY_FIRMWARE) {
        base = comparison->runs;
        while (!text_equal(base->members[0]->model, run->members[0]->model))
            base++;
    }
    return base != run ? base : NULL;
}

/* The runs of one drive may well have several targets, since each has its own rows. */
static void note_mixes(struct comparison *comparison)
{
    const struct member **all = NULL, **spokesmen = NULL;
    size_t count = 0, spokesman_count = 0;
    struct arena *arena = &comparison->arena;
    for (size_t i = 0; i < comparison->member_count; i++)
        *ARENA_APPEND(arena, all, count) = &comparison->members[i];
    for (size_t i = 0; i < comparison->run_count; i++)
        *ARENA_APPEND(arena, spokesmen, spokesman_count) = choose_spokesman(&comparison->runs[i]);
    struct distinct benches = list_distinct(arena, all, count, "bench");
    struct distinct targets = list_distinct(arena, spokesmen, spokesman_count, "target");
    if (benches.count > 1)
        json_add_remark(
            comparison->notes, "mixed-benches",
            "These runs come from different benches (%s), whose hardware can affect the figures.",
            benches.text);
    if (targets.count > 1)
        json_add_remark(comparison->notes, "mixed-targets",
                        "These runs have different kinds of target (%s), which are not ranked "
                        "against each other.",
                        targets.text);
}

static void describe_runs(struct comparison *comparison, int64_t reference)
{
    for (size_t i = 0; i < comparison->member_count; i++)
        if (comparison->members[i].id == reference)
            comparison->reference = &comparison->runs[comparison->members[i].column];
    for (size_t i = 0; i < comparison->run_count; i++) {
        describe_run(&comparison->arena, &comparison->runs[i]);
        comparison->runs[i].base = choose_base(comparison, &comparison->runs[i]);
    }
    choose_labels(comparison);
    choose_colours(comparison);
    note_mixes(comparison);
}

struct comparison *comparison_new(const json_t *runs, int64_t reference, enum grouping grouping,
                                  struct error *error)
{
    AUTO_COMPARISON struct comparison *comparison = memory_new(1, sizeof *comparison);
    comparison->grouping = grouping;
    comparison->notes = arena_keep(&comparison->arena, json_array());
    comparison->kept_texts = arena_keep(&comparison->arena, json_object());
    if (!members_group(comparison, runs, error))
        return NULL;
    describe_runs(comparison, reference);
    return TAKE(comparison);
}
