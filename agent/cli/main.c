#include <stdio.h>

#include "agent/cli/commands.h"
#include "proto/text.h"

enum { EXIT_USAGE = 2 };

static void print_overview(FILE *out)
{
    fputs("Usage: ssdlab-agent COMMAND [FLAGS]\n\n", out);
    for (const struct command *command = agent_commands; command->word != NULL; command++)
        fprintf(out, "  %-8s %s\n", command->word, command->spec.summary);
    fputs("\n`ssdlab-agent COMMAND --help` gives a command's flags; `--version` the version.\n",
          out);
}

static int run_command(const struct command *command, int count, char *const words[])
{
    struct flags flags = {0};
    AUTO_COMMAND_LINE struct command_line line = {0};
    struct error error;
    if (!options_parse(&command->spec, count, words, &flags, &line, &error)) {
        fprintf(stderr, "%s: %s\nSee `%s --help`.\n", command->spec.name, error.message,
                command->spec.name);
        return EXIT_USAGE;
    }
    flags.arguments = line.arguments;
    if (line.wants_help) {
        options_print_help(&command->spec, stdout);
    } else if (!command->run(&flags, &error)) {
        fprintf(stderr, "%s: %s\n", command->spec.name, error.message);
        return EXIT_FAILURE;
    }
    return EXIT_SUCCESS;
}

int main(int count, char *words[])
{
    const char *word = count > 1 ? words[1] : NULL;
    for (const struct command *command = agent_commands; command->word != NULL; command++)
        if (text_equal(command->word, word))
            return run_command(command, count - 2, words + 2);
    if (text_equal(word, "--version")) {
        puts("ssdlab-agent " SSDLAB_VERSION);
        return EXIT_SUCCESS;
    }
    if (text_equal(word, "--help") || text_equal(word, "-h") || text_equal(word, "help")) {
        print_overview(stdout);
        return EXIT_SUCCESS;
    }
    if (word != NULL)
        fprintf(stderr, "ssdlab-agent: there is no command \"%s\"\n", word);
    print_overview(stderr);
    return EXIT_USAGE;
}
