#include <string.h>

#include "daemon/cli/commands/commands.h"
#include "daemon/cli/terminal.h"
#include "proto/text.h"

struct show_flags {
    struct common_flags common;
    const char *version;
};

struct add_flags {
    struct common_flags common;
    bool dry_run;
    const char *fills, *trim, *pause, *region, *duration, *sample_interval, *occupied, *repeats;
};

static bool list_suites(const struct invocation *call, struct error *error)
{
    static const struct column columns[] = {
        {"SUITE", "name"},
        {"VERSION", "version", COLUMN_NUMBER},
        {"TESTS", "tests", COLUMN_NUMBER},
        {"BUILT IN", "built_in"},
        {"TITLE", "title"},
        {NULL},
    };
    return command_list(call, "/suites", 0, columns, "No suites.", error);
}

static bool show_suite(const struct invocation *call, struct error *error)
{
    const struct show_flags *flags = call->flags;
    AUTO_FREE char *named = client_path("/suites", call->arguments[0]);
    AUTO_BUFFER struct buffer path = {0};
    buffer_add_text(&path, named);
    client_add_query(&path, "version", flags->version);
    json_auto_t *suite = client_call(call->client, "GET", path.data, NULL, error);
    if (suite == NULL)
        return false;
    const char *text = json_get_text_or_empty(suite, "text");
    if (call->json)
        terminal_print_json(suite);
    else
        terminal_print_document(text, strlen(text));
    return true;
}

static bool list_versions(const struct invocation *call, struct error *error)
{
    static const struct column columns[] = {
        {"VERSION", "version", COLUMN_NUMBER},
        {"SAVED", "saved_at", COLUMN_TIME},
        {"BY", "author"},
        {NULL},
    };
    AUTO_FREE char *named = client_path("/suites", call->arguments[0]);
    AUTO_FREE char *path = text_format("%s/versions", named);
    return command_list(call, path, 0, columns, "A built-in suite has no versions.", error);
}

/* Without a name the suite is called as its file is, less the ending. The caller frees it. */
static char *name_suite(const struct invocation *call)
{
    if (call->count == 2)
        return memory_copy_text(call->arguments[0]);
    const char *file = basename(call->arguments[0]);
    const char *ending = strrchr(file, '.');
    return text_format("%.*s", (int)(ending != NULL ? (size_t)(ending - file) : strlen(file)),
                       file);
}

static json_t *send_suite(const struct invocation *call, const char *name, struct error *error)
{
    const struct add_flags *flags = call->flags;
    const char *const parameters[][2] = {{"dry_run", flags->dry_run ? "true" : NULL},
                                         {"fills", flags->fills},
                                         {"trim", flags->trim},
                                         {"pause", flags->pause},
                                         {"region", flags->region},
                                         {"duration", flags->duration},
                                         {"sample_interval", flags->sample_interval},
                                         {"occupied", flags->occupied},
                                         {"repeats", flags->repeats}};
    if (!text_check_name(name, call->count == 2 ? "the name" : "without NAME, the file's name",
                         error))
        return NULL;
    AUTO_BUFFER struct buffer path = {0};
    buffer_format(&path, "/suites/%s", name);
    for (size_t i = 0; i < COUNT_OF(parameters); i++)
        client_add_query(&path, parameters[i][0], parameters[i][1]);
    return client_upload(call->client, "PUT", path.data, call->arguments[call->count - 1], error);
}

static bool add_suite(const struct invocation *call, struct error *error)
{
    const struct add_flags *flags = call->flags;
    AUTO_FREE char *name = name_suite(call);
    json_auto_t *suite = send_suite(call, name, error);
    if (suite == NULL)
        return false;
    const char *text = json_get_text_or_empty(suite, "text");
    if (!call->json && json_object_get(suite, "job_file_notes") != NULL) {
        terminal_print_document(text, strlen(text));
        putchar('\n');
    }
    const json_t *warnings = json_object_get(suite, "warnings");
    for (size_t i = 0; i < json_array_size(warnings); i++)
        terminal_say(stderr, "%s", json_get_text_or_empty(json_array_get(warnings, i), "message"));
    if (flags->dry_run)
        command_confirm(call, suite, "%sNothing was saved.",
                        json_array_size(warnings) == 0 ? "The suite is sound. " : "");
    else
        command_confirm(call, suite, "Saved the suite %s.", name);
    return true;
}

static bool remove_suite(const struct invocation *call, struct error *error)
{
    return command_remove(call, "/suites", "Removed the suite", error);
}

static const struct option_spec show_options[] = {
    {"suite-version", OPTION_TEXT, offsetof(struct show_flags, version), "N", "an earlier version"},
    {NULL},
};

static const struct option_spec add_options[] = {
    {"dry-run", OPTION_FLAG, offsetof(struct add_flags, dry_run), NULL, "only check it"},
    {"fills", OPTION_TEXT, offsetof(struct add_flags, fills), "N",
     "for a job file: writes of the whole drive at the start"},
    {"trim", OPTION_TEXT, offsetof(struct add_flags, trim), "BOOL",
     "for a job file: whether to discard after them"},
    {"pause", OPTION_TEXT, offsetof(struct add_flags, pause), "TIME",
     "for a job file: pause before each test"},
    {"region", OPTION_TEXT, offsetof(struct add_flags, region), "SIZE",
     "for a job file: region of jobs without a size"},
    {"duration", OPTION_TEXT, offsetof(struct add_flags, duration), "TIME",
     "for a job file: limit of jobs without a runtime"},
    {"sample-interval", OPTION_TEXT, offsetof(struct add_flags, sample_interval), "TIME",
     "for a job file: length of a sample"},
    {"occupied", OPTION_TEXT, offsetof(struct add_flags, occupied), "SHARE",
     "for a job file: share of the drive that is full"},
    {"repeats", OPTION_TEXT, offsetof(struct add_flags, repeats), "N",
     "for a job file: times to run each test"},
    {NULL},
};

const struct command suites_command = {
    .spec = {"ssdlab suites", NULL, "List the suites.", "  ssdlab suites\n"},
    .run = list_suites,
};

const struct command suites_show_command = {
    .spec = {"ssdlab suites show", "NAME", "Print a suite as it was written.",
             "  ssdlab suites show review-2018 > mine.yaml\n"
             "  ssdlab suites show mine --suite-version 2 | ssdlab suites add mine -\n",
             show_options},
    .run = show_suite,
    .least_arguments = 1,
    .most_arguments = 1,
    .flags_bytes = sizeof(struct show_flags),
};

const struct command suites_versions_command = {
    .spec = {"ssdlab suites versions", "NAME", "List a suite's versions, also after its removal.",
             "  ssdlab suites versions mine\n"},
    .run = list_versions,
    .least_arguments = 1,
    .most_arguments = 1,
};

const struct command suites_add_command = {
    .spec = {"ssdlab suites add", "[NAME] FILE",
             "Save a suite or a fio job file, or a new version of one.",
             "  ssdlab suites add mine mine.yaml\n"
             "  ssdlab suites add mine mine.yaml --dry-run\n"
             "  ssdlab suites add db.fio --pause 5m\n",
             add_options},
    .run = add_suite,
    .least_arguments = 1,
    .most_arguments = 2,
    .flags_bytes = sizeof(struct add_flags),
};

const struct command suites_remove_command = {
    .spec = {"ssdlab suites remove", "NAME", "Remove a suite. Its runs stay.",
             "  ssdlab suites remove mine\n"},
    .run = remove_suite,
    .least_arguments = 1,
    .most_arguments = 1,
};
