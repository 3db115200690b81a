#include "daemon/report/participants.h"

#include "proto/text.h"

static bool is_shared(const json_t *runs, size_t place, const char *key, const char *other_key)
{
    const json_t *run = json_array_get(runs, place);
    const json_t *value = json_object_get(run, key);
    size_t index;
    const json_t *other;
    json_array_foreach (runs, index, other)
        if (index != place && json_equal(value, json_object_get(other, key)) &&
            json_equal(json_object_get(run, other_key), json_object_get(other, other_key)))
            return true;
    return false;
}

static const char *choose_label(struct arena *arena, const json_t *runs, size_t place)
{
    const json_t *run = json_array_get(runs, place);
    const char *label = json_get_text_or_empty(run, "label");
    const char *firmware = json_get_text_or_empty(run, "firmware");
    if (!is_shared(runs, place, "label", "label"))
        return arena_copy(arena, label);
    if (firmware[0] != '\0' && !is_shared(runs, place, "label", "firmware"))
        return arena_format(arena, "%s (%s)", label, firmware);
    return arena_format(arena, "%s (run %lld)", label, (long long)json_get_integer(run, "id"));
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
    if (!text_equal(run->target, target_kind_names[TARGET_REAL]))
        add_mark(arena, run, run->target);
    if (!standard)
        add_mark(arena, run, "nonstandard");
    if (!text_equal(json_get_text(run->document, "state"), "done"))
        add_mark(arena, run, "incomplete");
}

/* Moves a member out of the document that the API shows. */
static const json_t *take_member(struct arena *arena, json_t *document, const char *key)
{
    const json_t *member = arena_keep(arena, json_incref(json_object_get(document, key)));
    json_object_del(document, key);
    return member;
}

static void note_mix(struct comparison *comparison, const char *key, const char *code,
                     const char *format)
{
    json_auto_t *seen = json_object();
    AUTO_BUFFER struct buffer names = {0};
    for (size_t run = 0; run < comparison->run_count; run++) {
        const char *name = json_get_text(comparison->runs[run].document, key);
        if (name == NULL || json_object_get(seen, name) != NULL)
            continue;
        json_object_set_new(seen, name, json_true());
        buffer_format(&names, "%s%s", names.size > 0 ? ", " : "", name);
    }
    if (json_object_size(seen) > 1)
        json_add_remark(comparison->notes, code, format, buffer_text(&names));
}

void participants_add(struct comparison *comparison, const json_t *runs)
{
    struct arena *arena = &comparison->arena;
    comparison->run_count = json_array_size(runs);
    comparison->runs = arena_new(arena, comparison->run_count, sizeof *comparison->runs);
    for (size_t place = 0; place < comparison->run_count; place++) {
        struct compared_run *run = &comparison->runs[place];
        run->document = arena_keep(arena, json_copy(json_array_get(runs, place)));
        run->id = json_get_integer(run->document, "id");
        run->label = choose_label(arena, runs, place);
        run->target = json_get_text_or_empty(run->document, "target");
        run->spec = take_member(arena, run->document, "spec");
        run->bench_facts = json_get_text_or_empty(run->document, "bench_facts");
        take_member(arena, run->document, "bench_facts");
        json_set_text(run->document, "label", run->label);
        add_marks(arena, run);
    }
    choose_colours(comparison);
    note_mix(comparison, "bench", "mixed-benches",
             "These runs come from different benches (%s), whose hardware can affect the figures.");
    note_mix(comparison, "target", "mixed-targets",
             "These runs have different kinds of target (%s), which are not ranked against each "
             "other.");
}
