#include "daemon/lab/results/results.h"

#include <string.h>

#include "daemon/lab/library/naming.h"
#include "daemon/lab/results/acceptance.h"
#include "daemon/lab/results/loader.h"
#include "db/results.h"
#include "proto/text.h"
#include "proto/units.h"

json_t *lab_get_result(struct lab_context *context, int64_t id, struct error *error)
{
    AUTO_ARENA struct arena arena = {0};
    AUTO_RESULT_READER struct result_reader reader = {&arena};
    const struct result *result = lab_load_result(context->db, id, &reader, error);
    if (result == NULL)
        return NULL;
    json_t *attempts = db_list_attempts(context->db, id, error);
    if (attempts == NULL)
        return NULL;
    json_t *json = result_to_json(result);
    json_object_set_new(json, "attempts", attempts);
    return json;
}

json_t *lab_list_results(struct lab_context *context, int64_t run, struct error *error)
{
    AUTO_ARENA struct arena arena = {0};
    AUTO_RESULT_READER struct result_reader reader = {&arena};
    struct run_results results;
    if (!lab_load_results(context->db, 0, run, &reader, &results, error))
        return NULL;
    json_t *list = json_array();
    for (size_t i = 0; i < results.count; i++)
        json_array_append_new(list, result_to_json(&results.items[i]));
    return list;
}

static bool check_verdict(const struct verdict_spec *verdict, const char *name, struct error *error)
{
    if (verdict_find_word(verdict, name) != NULL)
        return true;
    AUTO_BUFFER struct buffer words = {0};
    for (const struct verdict_word *word = verdict->words; word->name != NULL; word++)
        buffer_format(&words, "%s%s", word[1].name != NULL ? ", " : " or ", word->name);
    return error_set(error, ERROR_INVALID, "\"value\" must be undecided%s", buffer_text(&words));
}

static bool check_value(const struct result *result, const char *name, const json_t *value,
                        struct error *error)
{
    const struct verdict_value *verdict = outcome_find_verdict(&result->outcome, name);
    if (verdict != NULL)
        return check_verdict(verdict->verdict, json_string_value(value), error);
    const struct metric_value *metric = outcome_find(&result->outcome, name);
    if (metric == NULL || metric->metric->detail)
        return error_set(error, ERROR_INVALID,
                         "a result of the kind %s has no such metric or verdict",
                         result->kind_name);
    if (!json_is_number(value) || !units_is_figure(json_number_value(value)))
        return error_set(error, ERROR_INVALID,
                         "\"value\" must be a number, 0 or " UNITS_FIGURE_RANGE);
    return true;
}

static bool check_correction(const struct result *result, const char *name,
                             const json_t *correction, struct error *error)
{
    const char *note = json_get_text_or_empty(correction, "note");
    if (result->state != RESULT_DONE)
        return error_set(error, ERROR_CONFLICT, "only a finished result can be corrected");
    if (json_object_size(correction) != 2 || note[strspn(note, " \t\r\n")] == '\0')
        return error_set(error, ERROR_INVALID,
                         "give its \"value\" and a \"note\" that says why, and nothing else");
    if (!naming_check_note(correction, error))
        return false;
    return check_value(result, name, json_object_get(correction, "value"), error);
}

static bool merge_corrections(const struct result *result, json_t *corrections, json_t *changes,
                              struct error *error)
{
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
    AUTO_ARENA struct arena arena = {0};
    AUTO_RESULT_READER struct result_reader reader = {&arena};
    const struct result *result = lab_load_result(context->db, id, &reader, error);
    if (result == NULL)
        return NULL;
    if (!json_check_members(changes, members, error))
        return NULL;
    if (!naming_check_note(changes, error))
        return NULL;
    json_auto_t *edits = db_get_result_edits(context->db, id, error);
    if (edits == NULL)
        return NULL;
    if (!merge_corrections(result, json_object_get(edits, "corrections"),
                           json_object_get(changes, "corrections"), error))
        return NULL;
    for (size_t i = 0; i < COUNT_OF(plain_keys); i++)
        if (json_object_get(changes, plain_keys[i]) != NULL)
            json_object_set(edits, plain_keys[i], json_object_get(changes, plain_keys[i]));
    if (!db_save_result_edits(context->db, id, edits, error))
        return NULL;
    if (!lab_judge_run_and_followers(context, result->run, error))
        return NULL;
    return lab_get_result(context, id, error);
}
