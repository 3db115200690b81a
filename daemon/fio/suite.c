#include "daemon/fio/suite.h"

#include <string.h>

#include "daemon/fio/streams.h"
#include "daemon/fio/vocabulary.h"
#include "proto/text.h"

enum { COMMENT_WIDTH = 96, MAX_METHOD_BYTES = 200 };

struct making {
    const json_t *method;
    struct suite_yaml tests;
    json_t *ids, *notes, *dropped;
};

struct group {
    const struct fio_job *jobs;
    size_t count;
};

static void making_free(struct making *making)
{
    suite_yaml_free(&making->tests);
    json_decref(making->ids);
    json_decref(making->notes);
    json_decref(making->dropped);
}

static void stream_context_free(struct stream_context *context)
{
    json_decref(context->names);
    file_places_free(&context->places);
}

/* A time that all jobs of the group must have alike. */
static bool read_shared_time(struct group group, const char *name, uint64_t *ns,
                             struct error *error)
{
    for (size_t i = 0; i < group.count; i++) {
        uint64_t own_ns = 0;
        if (!fio_read_time(&group.jobs[i].options, name, &own_ns, error))
            return false;
        const struct fio_option *own = fio_options_find(&group.jobs[i].options, name);
        const struct fio_option *first = fio_options_find(&group.jobs[0].options, name);
        if (i > 0 && own_ns != *ns)
            return fio_option_refuse(own != NULL ? own : first, error,
                                     "jobs that run at once must have it alike");
        *ns = own_ns;
    }
    return true;
}

/* exitall ends all jobs with the first, which changes nothing if they end together anyway. */
static bool check_ending(struct group group, struct error *error)
{
    const struct fio_option *exit_all = NULL;
    bool all_timed = true;
    for (size_t i = 0; i < group.count; i++) {
        const struct fio_options *options = &group.jobs[i].options;
        if (fio_options_is_on(options, "exitall"))
            exit_all = fio_options_find(options, "exitall");
        all_timed = all_timed && fio_options_is_on(options, "time_based");
    }
    uint64_t runtime_ns = 0;
    if (exit_all == NULL || group.count == 1)
        return true;
    if (all_timed && read_shared_time(group, "runtime", &runtime_ns, error))
        return true;
    return fio_option_refuse(exit_all, error,
                             "no stream ends another: give the jobs time_based and one runtime");
}

static const char *name_of(const struct fio_job *job)
{
    return fio_options_text(&job->options, "name", job->name);
}

static bool begin_test(struct making *making, struct group group, struct error *error)
{
    const struct fio_job *first = &group.jobs[0];
    uint64_t ramp_ns = 0, delay_ns = 0;
    if (!read_shared_time(group, "ramp_time", &ramp_ns, error))
        return false;
    if (!read_shared_time(group, "startdelay", &delay_ns, error))
        return false;
    if (delay_ns > 0)
        json_set_flag(making->notes, "The method's pause takes the place of startdelay.", true);
    AUTO_FREE char *id = fio_unique_name(name_of(first), making->ids);
    suite_yaml_add(&making->tests, NULL, first->line, "  - id: \"%s\"", id);
    suite_yaml_add(&making->tests, NULL, first->line, "    kind: workload");
    if (ramp_ns > 0)
        suite_yaml_add(&making->tests, fio_options_find(&first->options, "ramp_time"), first->line,
                       "    warm_up: %s", yaml_time(ramp_ns).text);
    if (json_object_get(making->method, "sample_interval") != NULL)
        suite_yaml_add(&making->tests, NULL, 0, "    sample_interval: %s",
                       json_get_text(making->method, "sample_interval"));
    suite_yaml_add(&making->tests, NULL, first->line, "    streams:");
    return true;
}

static void note_several_files(struct making *making, struct group group)
{
    const char *first = fio_options_text(&group.jobs[0].options, "filename", "");
    for (size_t i = 0; i < group.count; i++) {
        const char *own = fio_options_text(&group.jobs[i].options, "filename", "");
        if (!text_equal(own, first) || strchr(own, ':') != NULL)
            json_set_flag(making->notes,
                          "Jobs that name several files or devices all share the one drive.", true);
    }
}

static bool add_test(struct making *making, struct group group, struct error *error)
{
    for (size_t i = 0; i < group.count; i++)
        if (!fio_vocabulary_check(&group.jobs[i].options, making->dropped, error))
            return false;
    if (!check_ending(group, error))
        return false;
    if (!begin_test(making, group, error))
        return false;
    note_several_files(making, group);
    CLEANUP(stream_context_free)
    struct stream_context context = {.yaml = &making->tests,
                                     .names = json_object(),
                                     .notes = making->notes,
                                     .has_region =
                                         json_object_get(making->method, "region") != NULL,
                                     .duration = json_get_text(making->method, "duration")};
    for (size_t i = 0; i < group.count; i++)
        if (!fio_streams_add(&group.jobs[i], &context, error))
            return false;
    return true;
}

static bool add_tests(struct making *making, const struct fio_job_file *file, struct error *error)
{
    for (size_t at = 0; at < file->count;) {
        struct group group = {&file->jobs[at], 1};
        while (at + group.count < file->count &&
               !fio_options_is_on(&group.jobs[group.count].options, "stonewall"))
            group.count++;
        if (!add_test(making, group, error))
            return false;
        at += group.count;
    }
    return true;
}

static void list_notes(const struct making *making, json_t *notes)
{
    const char *key;
    const json_t *value;
    json_object_foreach (making->dropped, key, value) {
        AUTO_BUFFER struct buffer names = {0};
        for (size_t i = 0; i < json_array_size(value); i++)
            buffer_format(&names, "%s%s", i > 0 ? ", " : "",
                          json_string_value(json_array_get(value, i)));
        json_array_append_new(notes, json_sprintf("Dropped %s: %s.", names.data, key));
    }
    json_object_foreach (making->notes, key, value)
        json_array_append_new(notes, json_string(key));
}

static void add_comment(struct suite_yaml *yaml, const char *sentence)
{
    for (const char *lead = "# -"; *sentence != '\0'; lead = "#  ") {
        size_t length = strlen(sentence);
        if (length > COMMENT_WIDTH)
            length = (size_t)((const char *)memrchr(sentence, ' ', COMMENT_WIDTH) - sentence);
        suite_yaml_add(yaml, NULL, 0, "%s %.*s", lead, (int)length, sentence);
        sentence += length + (sentence[length] == ' ');
    }
}

/* Each value is written as it is, so it must not be able to begin another key. */
static bool check_method(const json_t *method, struct error *error)
{
    static const char allowed[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789.,% ";
    const char *key;
    const json_t *value;
    json_object_foreach ((json_t *)method, key, value) {
        const char *text = json_string_value(value);
        if (strlen(text) > MAX_METHOD_BYTES || text[strspn(text, allowed)] != '\0')
            return error_set(error, ERROR_INVALID, "%s: \"%.60s\" is not a value such as 2 or 15m",
                             key, text);
    }
    return true;
}

static void add_method(struct suite_yaml *yaml, const json_t *method)
{
    if (json_object_size(method) > 0)
        suite_yaml_add(yaml, NULL, 0, "method:");
    const char *key;
    const json_t *value;
    json_object_foreach ((json_t *)method, key, value) {
        const char *text = json_string_value(value);
        suite_yaml_add(yaml, NULL, 0, strchr(text, ',') != NULL ? "  %s: [%s]" : "  %s: %s", key,
                       text);
    }
}

static void add_description(struct suite_yaml *yaml, const struct fio_job *job)
{
    const struct fio_option *option = fio_options_find(&job->options, "description");
    if (option == NULL)
        return;
    AUTO_FREE char *cut = text_format("%.300s", option->value);
    json_auto_t *text = json_text(cut);
    AUTO_FREE char *quoted = json_dumps(text, JSON_ENCODE_ANY);
    suite_yaml_add(yaml, option, job->line, "description: %s", quoted);
}

bool fio_suite_make(const char *job_file, const json_t *method, struct suite_yaml *yaml,
                    json_t *notes, struct error *error)
{
    AUTO_FIO_JOB_FILE struct fio_job_file file = {0};
    if (!check_method(method, error))
        return false;
    if (!fio_job_file_parse(job_file, &file, error))
        return false;
    CLEANUP(making_free)
    struct making making = {
        .method = method, .ids = json_object(), .notes = json_object(), .dropped = json_object()};
    if (!add_tests(&making, &file, error))
        return false;
    list_notes(&making, notes);
    suite_yaml_add(yaml, NULL, 0, "# Made from a fio job file.");
    for (size_t i = 0; i < json_array_size(notes); i++)
        add_comment(yaml, json_string_value(json_array_get(notes, i)));
    add_description(yaml, &file.jobs[0]);
    add_method(yaml, method);
    suite_yaml_add(yaml, NULL, file.jobs[0].line, "tests:");
    suite_yaml_append(yaml, &making.tests);
    return true;
}
