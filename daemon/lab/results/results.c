#include "daemon/lab/results/results.h"

#include <string.h>

#include "daemon/lab/runs/runs.h"
#include "db/results.h"
#include "proto/text.h"

/* Lays the corrections over the figures, and keeps each computed one beside its correction. */
static json_t *apply_corrections(json_t *result)
{
    const char *name;
    json_t *correction;
    json_object_foreach (json_object_get(result, "corrections"), name, correction) {
        json_t *value = json_object_get(correction, "value");
        json_t *figures = json_object_get(result, json_is_string(value) ? "verdicts" : "metrics");
        json_t *computed = json_object_get(figures, name);
        json_object_set(correction, "computed", computed != NULL ? computed : json_null());
        json_object_set(figures, name, value);
    }
    return result;
}

json_t *lab_get_result(struct lab_context *context, int64_t id, struct error *error)
{
    json_auto_t *result = db_get_result(context->db, id, error);
    if (result == NULL ||
        json_object_set_new(result, "attempts", db_list_attempts(context->db, id, error)) != 0)
        return NULL;
    if (method_relates(apply_corrections(result))) {
        json_auto_t *others = lab_list_results(context, json_get_integer(result, "run"), error);
        if (others == NULL)
            return NULL;
        method_relate(result, others);
    }
    return TAKE(result);
}

json_t *lab_list_results(struct lab_context *context, int64_t run, struct error *error)
{
    json_t *results = db_list_results(context->db, run, error);
    for (size_t i = 0; i < json_array_size(results); i++)
        apply_corrections(json_array_get(results, i));
    for (size_t i = 0; i < json_array_size(results); i++)
        method_relate(json_array_get(results, i), results);
    return results;
}

static bool check_verdict(const struct verdict_spec *verdict, const char *word, struct error *error)
{
    AUTO_FREE char *words = text_join_words(verdict->words);
    return text_equal(word, "undecided") || text_find_word(verdict->words, word) >= 0 ||
           error_set(error, ERROR_INVALID, "\"value\" must be undecided, %s", words);
}

static bool check_value(const json_t *result, const char *name, const json_t *value,
                        struct error *error)
{
    const char *kind = json_get_text(result, "kind");
    for (const struct verdict_spec *verdict = method_kind_verdicts(kind); verdict->name != NULL;
         verdict++)
        if (text_equal(verdict->name, name))
            return check_verdict(verdict, json_string_value(value), error);
    bool known = json_object_get(json_object_get(result, "metrics"), name) != NULL;
    for (const struct metric_spec *metric = method_kind_metrics(kind); metric->name != NULL;
         metric++)
        known |= text_equal(metric->name, name);
    if (!known)
        return error_set(error, ERROR_INVALID,
                         "a result of the kind %s has no such metric or verdict", kind);
    return (json_is_number(value) && json_number_value(value) >= 0) ||
           error_set(error, ERROR_INVALID, "\"value\" must be a number, 0 or more");
}

static bool check_correction(const json_t *result, const char *name, const json_t *correction,
                             struct error *error)
{
    const char *note = json_get_text_or_empty(correction, "note");
    if (!text_equal(json_get_text(result, "state"), "done"))
        return error_set(error, ERROR_CONFLICT, "only a finished result can be corrected");
    if (json_object_size(correction) != 2 || note[strspn(note, " \t\r\n")] == '\0')
        return error_set(error, ERROR_INVALID,
                         "give its \"value\" and a \"note\" that says why, and nothing else");
    return lab_check_note(correction, error) &&
           check_value(result, name, json_object_get(correction, "value"), error);
}

static bool merge_corrections(json_t *result, json_t *changes, struct error *error)
{
    json_t *corrections = json_object_get(result, "corrections");
    const char *name;
    json_t *correction;
    json_object_foreach (changes, name, correction) {
        if (json_is_null(correction))
            json_object_del(corrections, name);
        else if (check_correction(result, name, correction, error))
            json_object_set(corrections, name, correction);
        else
            return error_prefix(error, "the correction of \"%.60s\"", name);
    }
    return true;
}

json_t *lab_edit_result(struct lab_context *context, int64_t id, const json_t *changes,
                        struct error *error)
{
    static const struct member_spec members[] = {
        {"note", MEMBER_TEXT}, {"excluded", MEMBER_FLAG}, {"corrections", MEMBER_OBJECT}, {0}};
    static const char *const plain_keys[] = {"note", "excluded"};
    json_auto_t *result = db_get_result(context->db, id, error);
    if (result == NULL || !json_check_members(changes, members, error) ||
        !lab_check_note(changes, error) ||
        !merge_corrections(result, json_object_get(changes, "corrections"), error))
        return NULL;
    for (size_t i = 0; i < COUNT_OF(plain_keys); i++)
        if (json_object_get(changes, plain_keys[i]) != NULL)
            json_object_set(result, plain_keys[i], json_object_get(changes, plain_keys[i]));
    return db_save_result_edits(context->db, id, result, error) ? lab_get_result(context, id, error)
                                                                : NULL;
}
