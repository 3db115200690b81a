/* What each analysis makes of fixed records is kept in golden/, with its version. Stored results
 * are told apart by that version alone, so an outcome may change only together with it. After
 * raising it, run this with SSDLAB_WRITE_GOLDEN=1. */
#include <math.h>
#include <stdio.h>

#include "proto/text.h"
#include "tests/unit/method/records.h"

enum { KEPT_DIGITS = 7 };

/* Processors and maths libraries differ in the last digits. */
static const double TOLERANCE = 1e-5;

static bool are_alike(json_t *a, json_t *b)
{
    if (json_is_number(a) && json_is_number(b))
        return fabs(json_number_value(a) - json_number_value(b)) <=
               TOLERANCE * fmax(1, fabs(json_number_value(a)));
    if (json_is_array(a) && json_is_array(b)) {
        for (size_t i = 0; i < json_array_size(a); i++)
            if (!are_alike(json_array_get(a, i), json_array_get(b, i)))
                return false;
        return json_array_size(a) == json_array_size(b);
    }
    if (!json_is_object(a) || !json_is_object(b))
        return json_equal(a, b);
    const char *key;
    json_t *member;
    json_object_foreach (a, key, member)
        if (!are_alike(member, json_object_get(b, key)))
            return false;
    return json_object_size(a) == json_object_size(b);
}

/* By the names of its records. */
static json_t *analyse_records(const char *kind)
{
    json_t *outcomes = json_object();
    for (const struct made_record *made = made_records; made->kind != NULL; made++) {
        if (!text_equal(made->kind, kind))
            continue;
        AUTO_BENCH struct bench bench = {kind};
        made->make(&bench);
        json_t *outcome =
            bench_analyse(&bench, bench.result_count > 0 ? bench.result_count - 1 : 0);
        assert_string_equal(text_at(outcome, "failed"), "");
        json_object_del(outcome, "version");
        json_object_set_new(outcomes, made->name, outcome);
    }
    return outcomes;
}

/* The name of the first kept outcome that has changed, or NULL. */
static const char *find_change(json_t *kept, const json_t *outcomes)
{
    const char *name;
    json_t *outcome;
    json_object_foreach (kept, name, outcome)
        if (!are_alike(outcome, json_object_get(outcomes, name)))
            return name;
    return NULL;
}

static void write_golden(const char *path, const json_t *golden)
{
    FILE *file = fopen(path, "w");
    assert_present(file);
    assert_int_equal(json_dumpf(golden, file, JSON_INDENT(1) | JSON_REAL_PRECISION(KEPT_DIGITS)),
                     0);
    assert_int_equal(fputc('\n', file), '\n');
    assert_int_equal(fclose(file), 0);
}

static void check_kind(const char *kind)
{
    int version = kind_of(kind)->version;
    AUTO_FREE char *path = text_format("%s/tests/unit/method/golden/%s.json", SOURCE_DIR, kind);
    json_auto_t *kept = json_load_file(path, 0, NULL);
    json_auto_t *outcomes = analyse_records(kind);
    if (json_object_size(outcomes) == 0)
        fail_msg("%s has no record in records.c", kind);
    const char *changed = find_change(json_object_get(kept, "outcomes"), outcomes);
    if (changed != NULL && version <= json_get_integer(kept, "version"))
        fail_msg("%s makes another outcome of \"%s\": raise its version", kind, changed);
    json_auto_t *golden = json_pack("{s:i, s:O}", "version", version, "outcomes", outcomes);
    if (are_alike(kept, golden))
        return;
    if (getenv("SSDLAB_WRITE_GOLDEN") == NULL)
        fail_msg("%s is out of date: run this test with SSDLAB_WRITE_GOLDEN=1", path);
    write_golden(path, golden);
}

static void outcomes_change_only_with_their_version(void **state)
{
    for (const char *const *kind = method_kind_names(); *kind != NULL; kind++)
        check_kind(*kind);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(outcomes_change_only_with_their_version),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
