#include "daemon/lab/library/suites.h"

#include <string.h>

#include "daemon/fio/job_file.h"
#include "daemon/fio/suite.h"
#include "daemon/lab/library/traces.h"
#include "db/suites.h"
#include "proto/clock.h"
#include "proto/decoder.h"
#include "proto/text.h"

static const char suffix[] = ".yaml";

/* {name, version, text} */
static json_t *find_source(struct db *db, const char *name, struct error *error)
{
    /* The lab's own first: a later release may bring a built-in suite of the same name. */
    json_t *source = db_get_suite(db, name, error);
    if (source != NULL || error->kind != ERROR_NOT_FOUND)
        return source;
    const struct embedded_file *file = embedded_find(builtin_suites, name, suffix);
    if (file != NULL)
        return json_pack("{s:s, s:n, s:s}", "name", name, "version", "text", file->data);
    error_set(error, ERROR_NOT_FOUND, "there is no suite called \"%.80s\"", name);
    return NULL;
}

static struct suite *parse_source(const json_t *source, struct error *error)
{
    const json_t *text = json_object_get(source, "text");
    return suite_parse(json_string_value(text), json_string_length(text), error);
}

static json_t *describe(const json_t *source, struct error *error)
{
    AUTO_SUITE struct suite *suite = parse_source(source, error);
    if (suite == NULL)
        return NULL;
    json_auto_t *resolved = suite_describe(suite);
    json_t *version = json_object_get(source, "version");
    return json_pack("{s:O, s:O?, s:O?, s:b, s:O, s:I, s:O, s:O}", "name",
                     json_object_get(source, "name"), "title", json_object_get(resolved, "title"),
                     "description", json_object_get(resolved, "description"), "built_in",
                     json_is_null(version), "version", version, "tests",
                     (json_int_t)json_array_size(json_object_get(resolved, "tests")), "text",
                     json_object_get(source, "text"), "resolved", resolved);
}

static bool names_trace(const json_t *resolved, const char *trace)
{
    size_t index;
    const json_t *test;
    json_array_foreach (json_object_get(resolved, "tests"), index, test) {
        const json_t *named = json_object_get(test, "trace");
        if (text_equal(json_string_value(named), trace))
            return true;
        for (size_t i = 0; i < json_array_size(named); i++)
            if (text_equal(json_string_value(json_array_get(named, i)), trace))
                return true;
    }
    return false;
}

/* One that an earlier release took must not hide all others. */
static json_t *describe_unreadable(const json_t *source, const struct error *error)
{
    AUTO_FREE char *description = text_format("It cannot be read: %s", error->message);
    return json_pack("{s:O, s:n, s:o, s:b, s:O, s:i}", "name", json_object_get(source, "name"),
                     "title", "description", json_text(description), "built_in", false, "version",
                     json_object_get(source, "version"), "tests", 0);
}

static bool add_summary(json_t *suites, const json_t *source, const char *trace,
                        struct error *error)
{
    json_auto_t *suite = describe(source, error);
    if (suite == NULL && error->kind == ERROR_INVALID)
        suite = describe_unreadable(source, error);
    if (suite == NULL)
        return false;
    if (trace != NULL && !names_trace(json_object_get(suite, "resolved"), trace))
        return true;
    json_object_del(suite, "text");
    json_object_del(suite, "resolved");
    json_array_append(suites, suite);
    return true;
}

json_t *lab_list_suites(struct lab_context *context, const char *trace, struct error *error)
{
    json_auto_t *suites = json_array();
    for (const struct embedded_file *file = builtin_suites; file->name != NULL; file++) {
        AUTO_FREE char *name =
            text_format("%.*s", (int)(strlen(file->name) - strlen(suffix)), file->name);
        json_auto_t *source = find_source(context->db, name, error);
        if (source == NULL)
            return NULL;
        if (json_get_integer(source, "version") == 0 && !add_summary(suites, source, trace, error))
            return NULL;
    }
    json_auto_t *own = db_list_suites(context->db, error);
    for (size_t i = 0; i < json_array_size(own); i++)
        if (!add_summary(suites, json_array_get(own, i), trace, error))
            return NULL;
    return own != NULL ? TAKE(suites) : NULL;
}

json_t *lab_get_suite(struct lab_context *context, const char *name, struct error *error)
{
    json_auto_t *source = find_source(context->db, name, error);
    return source != NULL ? describe(source, error) : NULL;
}

json_t *lab_get_suite_version(struct lab_context *context, const char *name, int64_t version,
                              struct error *error)
{
    json_auto_t *source = db_get_suite_version(context->db, name, version, error);
    return source != NULL ? describe(source, error) : NULL;
}

json_t *lab_list_suite_versions(struct lab_context *context, const char *name, struct error *error)
{
    json_auto_t *versions = db_list_suite_versions(context->db, name, error);
    if (versions == NULL || json_array_size(versions) > 0)
        return TAKE(versions);
    json_auto_t *built_in = find_source(context->db, name, error);
    return built_in != NULL ? TAKE(versions) : NULL;
}

struct suite *lab_load_suite(struct lab_context *context, const char *name, int64_t *version,
                             struct error *error)
{
    json_auto_t *source = find_source(context->db, name, error);
    *version = json_get_integer(source, "version");
    return source != NULL ? parse_source(source, error) : NULL;
}

static bool check_not_built_in(struct db *db, const char *name, struct error *error)
{
    json_auto_t *source = find_source(db, name, error);
    if (source == NULL)
        return error->kind == ERROR_NOT_FOUND;
    if (json_get_integer(source, "version") != 0)
        return true;
    return error_set(error, ERROR_CONFLICT,
                     "%s is built in and cannot be changed: save a copy under another name", name);
}

/* Takes the description. */
static json_t *with_warnings(struct lab_context *context, const struct suite *suite,
                             json_t *described, struct error *error)
{
    json_auto_t *answer = described;
    json_auto_t *traces = answer != NULL ? lab_describe_traces(context, error) : NULL;
    if (traces == NULL)
        return NULL;
    json_object_set_new(answer, "warnings", suite_find_warnings(suite, traces));
    return TAKE(answer);
}

/* Replaces the text with its YAML. */
static struct suite *parse_job_file(struct buffer *text, const json_t *method, json_t *notes,
                                    struct error *error)
{
    AUTO_SUITE_YAML struct suite_yaml yaml = {0};
    if (!fio_suite_make(buffer_text(text), method, &yaml, notes, error))
        return NULL;
    struct suite *suite = suite_parse(yaml.text.data, yaml.text.size, error);
    if (suite == NULL)
        suite_yaml_blame(&yaml, error);
    buffer_truncate(text, 0);
    buffer_add_text(text, buffer_text(&yaml.text));
    return suite;
}

static struct suite *parse_yaml(const struct suite_upload *upload, struct error *error)
{
    if (json_object_size(upload->method) == 0)
        return suite_parse(upload->data, upload->size, error);
    error_write(error, ERROR_INVALID,
                "%s: this is for a fio job file; a suite has it under its own method",
                json_object_iter_key(json_object_iter(upload->method)));
    return NULL;
}

static json_t *keep_suite(struct lab_context *context, const char *name, const char *text,
                          bool dry_run, struct error *error)
{
    if (dry_run) {
        json_auto_t *source =
            json_pack("{s:s, s:i, s:s}", "name", name, "version", 0, "text", text);
        return describe(source, error);
    }
    if (!db_save_suite(context->db, name, text, clock_wall_ms(), error))
        return NULL;
    return lab_get_suite(context, name, error);
}

json_t *lab_put_suite(struct lab_context *context, const char *name,
                      const struct suite_upload *upload, struct error *error)
{
    if (!text_check_name(name, "a suite's name", error))
        return NULL;
    if (!check_not_built_in(context->db, name, error))
        return NULL;
    AUTO_BUFFER struct buffer text = {0};
    if (!decoder_read_all(NULL, upload->data, upload->size, &text, error))
        return NULL;
    json_auto_t *notes = json_array();
    bool is_job_file = fio_job_file_fits(buffer_text(&text));
    AUTO_SUITE struct suite *suite = is_job_file
                                         ? parse_job_file(&text, upload->method, notes, error)
                                         : parse_yaml(upload, error);
    if (suite == NULL)
        return NULL;
    json_t *kept = keep_suite(context, name, buffer_text(&text), upload->dry_run, error);
    if (kept != NULL && is_job_file)
        json_object_set(kept, "job_file_notes", notes);
    return with_warnings(context, suite, kept, error);
}

bool lab_delete_suite(struct lab_context *context, const char *name, struct error *error)
{
    json_auto_t *source = find_source(context->db, name, error);
    if (source == NULL)
        return false;
    if (!check_not_built_in(context->db, name, error))
        return false;
    return db_delete_suite(context->db, name, error);
}
