#include "daemon/lab/results/saved_comparisons.h"

#include "daemon/lab/results/comparisons.h"
#include "daemon/report/numbers.h"
#include "db/comparisons.h"
#include "db/saved_comparisons.h"
#include "proto/text.h"

enum { TITLE_MAX_BYTES = 200 };

json_t *lab_list_comparisons(struct lab_context *context, struct error *error)
{
    return db_list_comparisons(context->db, error);
}

json_t *lab_get_comparison(struct lab_context *context, const char *name, struct error *error)
{
    return db_get_comparison(context->db, name, error);
}

bool lab_check_not_frozen(struct lab_context *context, int64_t run, struct error *error)
{
    json_auto_t *freezers = db_list_freezers(context->db, run, error);
    if (json_array_size(freezers) == 0)
        return freezers != NULL;
    AUTO_BUFFER struct buffer names = {0};
    for (size_t i = 0; i < json_array_size(freezers); i++)
        buffer_format(&names, "%s\"%s\"", i > 0 ? ", " : "",
                      json_get_text(json_array_get(freezers, i), "name"));
    bool are_several = json_array_size(freezers) > 1;
    return error_set(error, ERROR_CONFLICT,
                     "run %lld is shown by the frozen comparison%s %s: delete %s first",
                     (long long)run, are_several ? "s" : "", buffer_text(&names),
                     are_several ? "those" : "that");
}

bool lab_mend_choice(struct lab_context *context, json_t *choice, struct error *error)
{
    json_auto_t *mended = db_mend_choice(context->db, json_object_get(choice, "runs"),
                                         json_get_integer(choice, "reference"), error);
    if (mended == NULL)
        return false;
    json_object_update(choice, mended);
    return true;
}

/* An absent member becomes the fallback, if there is one. */
static bool settle_word(json_t *settings, const char *key, const char *const words[],
                        const char *fallback, struct error *error)
{
    const char *word = json_get_text(settings, key);
    if (word == NULL) {
        json_set_text(settings, key, fallback);
        return true;
    }
    if (text_find_word(words, word) >= 0)
        return true;
    AUTO_FREE char *choices = text_join_words(words);
    return error_set(error, ERROR_INVALID, "%s: must be %s", key, choices);
}

json_t *lab_settle_comparison(const char *name, const json_t *request, struct error *error)
{
    static const char *const modes[] = {"latest", "frozen", NULL};
    static const char *const forms[] = {"full", "short", NULL};
    static const struct member_spec members[] = {
        {"runs", MEMBER_LIST, true},
        {"title", MEMBER_TEXT},
        {"mode", MEMBER_TEXT},
        {"reference", MEMBER_INTEGER},
        {"sections", MEMBER_LIST},
        {"units", MEMBER_TEXT},
        {"group", MEMBER_TEXT},
        {"weights", MEMBER_TEXT},
        {"form", MEMBER_TEXT},
        {"selection", MEMBER_OBJECT},
        {"from", MEMBER_TEXT},
        {"refresh", MEMBER_FLAG},
        {NULL},
    };
    if (!text_check_name(name, "a comparison's name", error))
        return NULL;
    if (!json_check_members(request, members, error))
        return NULL;
    if (json_string_length(json_object_get(request, "title")) > TITLE_MAX_BYTES) {
        error_write(error, ERROR_INVALID, "title: it may have %d bytes", TITLE_MAX_BYTES);
        return NULL;
    }
    json_auto_t *settings = json_deep_copy(request);
    if (!settle_word(settings, "mode", modes, modes[0], error))
        return NULL;
    if (!settle_word(settings, "units", unit_system_names, unit_system_names[0], error))
        return NULL;
    if (!settle_word(settings, "form", forms, forms[0], error))
        return NULL;
    if (!settle_word(settings, "group", grouping_names, NULL, error))
        return NULL;
    if (!json_is_array(json_object_get(settings, "sections")))
        json_object_set_new(settings, "sections", json_array());
    return lab_check_choice(settings, error) ? TAKE(settings) : NULL;
}

static bool check_all_ended(const json_t *runs, struct error *error)
{
    size_t index;
    const json_t *run;
    json_array_foreach (runs, index, run)
        if (json_get_text(run, "ended_at") == NULL)
            return error_set(error, ERROR_CONFLICT,
                             "run %lld has not ended, so it cannot be frozen",
                             (long long)json_get_integer(run, "id"));
    return true;
}

static bool check_can_follow(const json_t *runs, struct error *error)
{
    json_auto_t *followed = json_object();
    size_t index;
    const json_t *run;
    json_array_foreach (runs, index, run) {
        if (text_equal(json_get_text(run, "target"), "imported"))
            continue;
        int64_t id = json_get_integer(run, "id");
        AUTO_FREE char *key = text_format("%lld %s", (long long)json_get_integer(run, "drive"),
                                          json_get_text(run, "suite"));
        if (json_object_get(followed, key) != NULL)
            return error_set(error, ERROR_INVALID,
                             "runs %lld and %lld are of one drive and suite, and so would have the "
                             "same latest run: save the comparison as frozen",
                             (long long)json_get_integer(followed, key), (long long)id);
        json_set_integer(followed, key, id);
    }
    return true;
}

/* Published figures stay as they are when their comparison is saved again, or copied. */
static bool find_source(struct db *db, const char *name, const json_t *settings, int64_t *source,
                        struct error *error)
{
    const char *from = json_get_text(settings, "from");
    json_auto_t *earlier = db_get_comparison(db, from != NULL ? from : name, error);
    if (earlier == NULL && from != NULL)
        return error_prefix(error, "from");
    if (earlier == NULL)
        return error->kind == ERROR_NOT_FOUND;
    if (text_equal(json_get_text(earlier, "mode"), "frozen") && !json_get_flag(settings, "refresh"))
        *source = json_get_integer(earlier, "id");
    return true;
}

json_t *lab_save_comparison(struct lab_context *context, const char *name, const json_t *settings,
                            struct error *error)
{
    json_auto_t *runs = lab_load_chosen_runs(context, 0, settings, error);
    if (runs == NULL)
        return NULL;
    bool is_frozen = text_equal(json_get_text(settings, "mode"), "frozen");
    bool follows_runs = !is_frozen && !json_is_object(json_object_get(settings, "selection"));
    if (is_frozen && !check_all_ended(runs, error))
        return NULL;
    if (follows_runs && !check_can_follow(runs, error))
        return NULL;
    struct new_comparison comparison = {name, settings, runs};
    if (!find_source(context->db, name, settings, &comparison.source, error))
        return NULL;
    if (!db_save_comparison(context->db, &comparison, error))
        return NULL;
    return db_get_comparison(context->db, name, error);
}

bool lab_delete_comparison(struct lab_context *context, const char *name, struct error *error)
{
    return db_delete_comparison(context->db, name, error);
}
