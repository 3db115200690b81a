#include "daemon/cli/command.h"

#include <errno.h>
#include <stdarg.h>
#include <string.h>

#include "daemon/cli/terminal.h"
#include "proto/text.h"
#include "proto/units.h"

#define AT(member) offsetof(struct common_flags, member)

static const struct option_spec common_options[] = {
    {"json", OPTION_FLAG, AT(json), NULL, "print JSON, in the shapes of the REST API"},
    {"daemon", OPTION_TEXT, AT(daemon), "URL",
     "the lab (default: $SSDLAB_DAEMON, else http://" DEFAULT_LISTEN ")"},
    {"token-file", OPTION_TEXT, AT(token_file), "FILE",
     "your token (default: $SSDLAB_TOKEN_FILE, else ~/.config/ssdlab/token)"},
    {"ca-file", OPTION_TEXT, AT(ca_file), "FILE",
     "the certificate to trust for HTTPS (default: $SSDLAB_CA_FILE, else the system's)"},
    {NULL},
};

int command_fail(const struct error *error, int status)
{
    fflush(stdout);
    terminal_say(stderr, "ssdlab: %s", error->message);
    return status;
}

static bool check_arguments(const struct command *command, size_t count, struct error *error)
{
    if (count >= command->least_arguments && count <= command->most_arguments)
        return true;
    return error_set(error, ERROR_INVALID, "write `%s %s`; see %s --help", command->spec.name,
                     command->spec.arguments, command->spec.name);
}

static bool connect_and_run(const struct command *command, const struct common_flags *flags,
                            struct text_list arguments, int *failure_status, struct error *error)
{
    AUTO_CLIENT struct client client = {0};
    struct invocation call = {&client, flags, arguments.items, arguments.count, flags->json};
    call.failure_status = failure_status;
    if (!client_open(&client, flags->daemon, flags->token_file, flags->ca_file, error))
        return false;
    if (!command->run(&call, error))
        return false;
    if (fflush(stdout) == 0 && !ferror(stdout))
        return true;
    return error_from_errno(error, errno, "cannot write the output");
}

int command_run(const struct command *command, int count, char *const words[])
{
    struct error error;
    struct command_spec spec = command->spec;
    spec.shared_options = common_options;
    AUTO_FREE struct common_flags *flags =
        memory_new(1, command->flags_bytes > 0 ? command->flags_bytes : sizeof *flags);
    AUTO_COMMAND_LINE struct command_line line = {0};
    if (!options_parse(&spec, count, words, flags, &line, &error))
        return command_fail(&error, EXIT_MISTAKE);
    if (line.wants_help) {
        options_print_help(&spec, stdout);
        return EXIT_SUCCESS;
    }
    if (!check_arguments(command, line.arguments.count, &error))
        return command_fail(&error, EXIT_MISTAKE);
    curl_global_init(CURL_GLOBAL_DEFAULT);
    int failure_status = EXIT_FAILURE;
    bool done = connect_and_run(command, flags, line.arguments, &failure_status, &error);
    curl_global_cleanup();
    return done ? EXIT_SUCCESS : command_fail(&error, failure_status);
}

void command_print_list(const struct invocation *call, const struct column *columns, json_t *items,
                        const char *none)
{
    if (call->json) {
        json_auto_t *list = json_pack("{s:O}", "items", items);
        terminal_print_json(list);
    } else if (json_array_size(items) == 0) {
        puts(none);
    } else {
        table_print_items(columns, items);
    }
}

bool command_list(const struct invocation *call, const char *path, size_t most,
                  const struct column *columns, const char *none, struct error *error)
{
    /* One more than is wanted tells whether any were left out. */
    json_auto_t *items = client_list(call->client, path, most > 0 ? most + 1 : 0, error);
    if (items == NULL)
        return false;
    bool cut = most > 0 && json_array_remove(items, most) == 0;
    command_print_list(call, columns, items, none);
    fflush(stdout);
    if (cut)
        fprintf(stderr, "These are the newest %zu; --limit 0 lists all.\n", most);
    return true;
}

void command_confirm(const struct invocation *call, const json_t *answer, const char *format, ...)
{
    char line[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    if (call->json)
        terminal_print_json(answer);
    else
        terminal_say(stdout, "%s", line);
}

json_t *command_save(const struct invocation *call, const char *collection, const char *parameter,
                     const char *value, struct error *error)
{
    if (!text_check_name(call->arguments[0], "the name", error))
        return NULL;
    AUTO_BUFFER struct buffer path = {0};
    buffer_format(&path, "%s/%s", collection, call->arguments[0]);
    client_add_query(&path, parameter, value);
    return client_upload(call->client, "PUT", path.data, call->arguments[1], error);
}

bool command_remove(const struct invocation *call, const char *collection, const char *done,
                    struct error *error)
{
    if (!text_check_name(call->arguments[0], "the name", error))
        return false;
    AUTO_FREE char *path = client_path(collection, call->arguments[0]);
    json_auto_t *answer = client_call(call->client, "DELETE", path, NULL, error);
    if (answer != NULL)
        command_confirm(call, answer, "%s %s.", done, call->arguments[0]);
    return answer != NULL;
}

json_t *command_read_runs(const struct invocation *call, struct error *error)
{
    json_auto_t *ids = json_array();
    for (size_t i = 0; i < call->count; i++) {
        AUTO_FREE char *words = memory_copy_text(call->arguments[i]);
        for (char *rest = words; rest != NULL;) {
            const char *word = strsep(&rest, ",");
            uint64_t id = 0;
            if (!units_parse_count(word, 1, INT64_MAX, &id, error)) {
                error_set(error, ERROR_INVALID,
                          "\"%.60s\" is not a run's number; `ssdlab runs` lists them", word);
                return NULL;
            }
            json_array_append_new(ids, json_integer((json_int_t)id));
        }
    }
    return json_incref(ids);
}

bool command_export(const struct invocation *call, const char *path, const char *output,
                    struct error *error)
{
    const struct buffer *reply = &call->client->exchange.reply;
    if (output != NULL ? !client_download(call->client, path, output, 0666, error)
                       : !client_fetch(call->client, path, error))
        return false;
    if (output != NULL)
        terminal_say(stderr, "Wrote %s.", output);
    else
        terminal_print_document(buffer_text(reply), reply->size);
    return true;
}
