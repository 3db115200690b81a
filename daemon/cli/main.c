#include <string.h>

#include "daemon/cli/commands/commands.h"
#include "daemon/cli/demo.h"
#include "daemon/cli/terminal.h"
#include "daemon/http/serve.h"
#include "proto/text.h"

#define PROGRAM "ssdlab"

struct entry {
    const char *heading; /* of the group that it opens in the help */
    const struct command *client;
    /* Or else: */
    const struct command_spec *spec;
    int (*run)(int count, char *const words[]);
};

static const struct entry entries[] = {
    {"The lab", .spec = &demo_spec, .run = demo_command},
    {.spec = &http_serve_spec, .run = http_serve_command},
    {.client = &benches_command},
    {.client = &benches_remove_command},
    {.client = &drives_command},
    {.client = &drives_label_command},
    {.client = &drives_tag_command},
    {.client = &drives_health_command},
    {.client = &drives_admit_command},
    {.client = &drives_rename_command},
    {.client = &drives_capacity_command},
    {.client = &drives_merge_command},
    {.client = &drives_remove_command},
    {.client = &drives_move_command},
    {"Testing", &submit_command},
    {.client = &watch_command},
    {.client = &hold_command},
    {.client = &resume_command},
    {.client = &cancel_command},
    {.client = &acknowledge_command},
    {"Results", &runs_command},
    {.client = &runs_label_command},
    {.client = &runs_tag_command},
    {.client = &results_command},
    {.client = &compare_command},
    {.client = &league_command},
    {.client = &comparisons_command},
    {.client = &comparisons_save_command},
    {.client = &comparisons_remove_command},
    {.client = &import_command},
    {.client = &samples_command},
    {.client = &analyse_command},
    {.client = &delete_command},
    {"Suites and traces", &suites_command},
    {.client = &suites_show_command},
    {.client = &suites_versions_command},
    {.client = &suites_add_command},
    {.client = &suites_remove_command},
    {.client = &traces_command},
    {.client = &traces_add_command},
    {.client = &traces_remove_command},
    {"Administration", &tokens_command},
    {.client = &tokens_create_command},
    {.client = &tokens_revoke_command},
    {.client = &audit_command},
    {.client = &store_command},
    {.client = &backup_command},
};

static const struct command_spec *spec_of(const struct entry *entry)
{
    return entry->client != NULL ? &entry->client->spec : entry->spec;
}

/* "drives label" */
static const char *name_of(const struct entry *entry)
{
    return spec_of(entry)->name + strlen(PROGRAM " ");
}

static const struct entry *find_entry(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(entries); i++)
        if (text_equal(name_of(&entries[i]), name))
            return &entries[i];
    return NULL;
}

static void print_entry(const struct entry *entry, FILE *out)
{
    const char *summary = spec_of(entry)->summary;
    fprintf(out, "  %-19s %.*s\n", name_of(entry), (int)strcspn(summary, "\n"), summary);
}

static void print_overview(FILE *out)
{
    fputs("Usage: " PROGRAM " COMMAND [FLAG...] [ARGUMENT...]\n", out);
    for (size_t i = 0; i < COUNT_OF(entries); i++) {
        if (entries[i].heading != NULL)
            fprintf(out, "\n%s:\n", entries[i].heading);
        print_entry(&entries[i], out);
    }
    fputs("\nEach command has --help, with examples. " PROGRAM " --version prints the version.\n",
          out);
}

static void print_subcommands(const struct entry *parent)
{
    AUTO_FREE char *prefix = text_format("%s ", name_of(parent));
    size_t count = 0;
    for (size_t i = 0; i < COUNT_OF(entries); i++) {
        if (!text_starts_with(name_of(&entries[i]), prefix))
            continue;
        if (count++ == 0)
            puts("\nSee also:");
        print_entry(&entries[i], stdout);
    }
}

static bool asks_for_help(const char *word)
{
    return text_equal(word, "--help") || text_equal(word, "-h");
}

/* With only_help, the words after the command's name are ignored. */
static int dispatch(int count, char *const words[], bool only_help)
{
    static char *const help_words[] = {"--help"};
    AUTO_FREE char *two_words = text_format("%s %s", words[0], count > 1 ? words[1] : "");
    const struct entry *entry = find_entry(two_words);
    int used = entry != NULL ? 2 : 1;
    if (entry == NULL && (entry = find_entry(words[0])) == NULL) {
        terminal_say(stderr, PROGRAM ": there is no command \"%s\"%s; see " PROGRAM " --help",
                     words[0], words[0][0] == '-' ? ", and flags go after the command" : "");
        return EXIT_MISTAKE;
    }
    /* `drives list` is `drives`. */
    if (used == 1 && count > 1 && text_equal(words[1], "list") &&
        text_starts_with(spec_of(entry)->summary, "List"))
        used = 2;
    words = only_help ? help_words : words + used;
    count = only_help ? 1 : count - used;
    int status =
        entry->client != NULL ? command_run(entry->client, count, words) : entry->run(count, words);
    if (count > 0 && asks_for_help(words[0]))
        print_subcommands(entry);
    return status;
}

int main(int count, char *words[])
{
    if (count < 2) {
        print_overview(stderr);
        return EXIT_MISTAKE;
    }
    if (text_equal(words[1], "--version")) {
        puts(PROGRAM " " SSDLAB_VERSION);
        return EXIT_SUCCESS;
    }
    if (!text_equal(words[1], "serve"))
        terminal_open();
    if (!asks_for_help(words[1]) && !text_equal(words[1], "help"))
        return dispatch(count - 1, words + 1, false);
    if (count > 2)
        return dispatch(count - 2, words + 2, true);
    print_overview(stdout);
    return EXIT_SUCCESS;
}
