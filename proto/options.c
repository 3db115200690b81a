#include "proto/options.h"

#include <string.h>

#include "proto/file.h"
#include "proto/text.h"
#include "proto/units.h"

enum { MAX_OPTIONS = 64, HELP_COLUMN = 28, HELP_WIDTH = 100 };

struct parser {
    const struct command_spec *command;
    const struct option_spec *specs[MAX_OPTIONS];
    const char *names[MAX_OPTIONS + 1];
    bool given[MAX_OPTIONS];
    size_t count;
    char *settings;
    const char *config_path;
};

static void add_specs(struct parser *parser, const struct option_spec *specs)
{
    for (; specs != NULL && specs->name != NULL && parser->count < MAX_OPTIONS; specs++) {
        parser->names[parser->count] = specs->name;
        parser->specs[parser->count++] = specs;
    }
}

static bool store(const struct parser *parser, const struct option_spec *spec, const char *text,
                  struct error *error)
{
    void *member = parser->settings + spec->offset;
    struct text_list *list = member;
    switch (spec->type) {
    case OPTION_FLAG:
        return units_parse_boolean(text, member, error);
    case OPTION_COUNT:
        return units_parse_count(text, spec->least, spec->most, member, error);
    case OPTION_SIZE:
        return units_parse_size(text, member, error);
    case OPTION_DURATION:
        return units_parse_duration(text, member, error);
    case OPTION_TEXT:
        *(const char **)member = text;
        return true;
    case OPTION_TEXTS:
        *ARRAY_APPEND(list->items, list->count) = text;
        return true;
    }
    return false;
}

/* Reads the flag at words[*at], and its value, which may be the next word. */
static bool read_flag(struct parser *parser, int count, char *const words[], int *at,
                      struct error *error)
{
    const char *word = words[*at];
    const char *equals = strchr(word, '=');
    AUTO_FREE char *flag = text_format("%.*s", (int)strcspn(word, "="), word);
    bool is_config = text_equal(flag, "--config");
    int index = text_starts_with(flag, "--") ? text_find_word(parser->names, flag + 2) : -1;
    if (index < 0 && !is_config)
        return error_set(error, ERROR_INVALID, "unknown flag %s; see %s --help", flag,
                         parser->command->name);
    const char *value = equals != NULL ? equals + 1 : NULL;
    if (value == NULL && !is_config && parser->specs[index]->type == OPTION_FLAG)
        value = "true";
    if (value == NULL && *at + 1 < count && !text_starts_with(words[*at + 1], "--"))
        value = words[++*at];
    if (value == NULL)
        return error_set(error, ERROR_INVALID, "%s needs a value", flag);
    if (is_config) {
        parser->config_path = value;
        return true;
    }
    if (parser->given[index] && parser->specs[index]->type != OPTION_TEXTS)
        return error_set(error, ERROR_INVALID, "%s is given twice", flag);
    parser->given[index] = true;
    if (store(parser, parser->specs[index], value, error))
        return true;
    return error_prefix(error, "%s", flag);
}

static bool read_words(struct parser *parser, int count, char *const words[],
                       struct command_line *line, struct error *error)
{
    bool flags_ended = false;
    for (int at = 0; at < count; at++) {
        if (!flags_ended && text_equal(words[at], "--")) {
            flags_ended = true;
        } else if (!flags_ended && words[at][0] == '-' && words[at][1] != '\0') {
            if (!read_flag(parser, count, words, &at, error))
                return false;
        } else if (parser->command->arguments != NULL) {
            *ARRAY_APPEND(line->arguments.items, line->arguments.count) = words[at];
        } else {
            return error_set(error, ERROR_INVALID, "unexpected \"%s\"; see %s --help", words[at],
                             parser->command->name);
        }
    }
    return true;
}

static bool store_node(const struct parser *parser, const struct option_spec *spec,
                       const struct node *node, struct error *error)
{
    bool many = spec->type == OPTION_TEXTS && node->type == NODE_LIST;
    for (size_t i = 0; i < (many ? node->count : 1); i++) {
        const struct node *item = many ? &node->children[i] : node;
        const char *text = node_text(item, error);
        if (text == NULL)
            return false;
        if (text[0] == '\0')
            return error_at_line(error, item->line, "%s: the value is missing", item->key);
        if (!store(parser, spec, text, error))
            return node_blame(item, error);
    }
    return true;
}

static bool apply_config(struct parser *parser, struct node *config, struct error *error)
{
    for (size_t i = 0; i < config->count; i++)
        for (char *at = config->children[i].key; *at != '\0'; at++)
            if (*at == '_')
                *at = '-';
    if (!node_check_keys(config, parser->names, error))
        return false;
    for (size_t i = 0; i < config->count; i++) {
        const struct node *node = &config->children[i];
        int index = text_find_word(parser->names, node->key);
        if (node_find(config, node->key) != node)
            return error_at_line(error, node->line, "%s: given twice", node->key);
        if (!parser->given[index] && !store_node(parser, parser->specs[index], node, error))
            return false;
        parser->given[index] = true;
    }
    return true;
}

static bool read_config(struct parser *parser, struct command_line *line, struct error *error)
{
    AUTO_BUFFER struct buffer text = {0};
    if (parser->config_path == NULL)
        return true;
    if (!file_read(parser->config_path, DOCUMENT_MAX_BYTES, &text, error))
        return false;
    line->config = document_parse(text.data, text.size, error);
    if (line->config != NULL && apply_config(parser, line->config, error))
        return true;
    return error_prefix(error, "%s", parser->config_path);
}

static bool fill_defaults(const struct parser *parser, struct error *error)
{
    for (size_t i = 0; i < parser->count; i++) {
        const struct option_spec *spec = parser->specs[i];
        if (parser->given[i])
            continue;
        if (spec->required)
            return error_set(error, ERROR_INVALID, "--%s %s is required; see %s --help", spec->name,
                             spec->value_name, parser->command->name);
        if (spec->fallback != NULL && !store(parser, spec, spec->fallback, error))
            return false;
    }
    return true;
}

bool options_parse(const struct command_spec *command, int count, char *const words[],
                   void *settings, struct command_line *line, struct error *error)
{
    for (int at = 0; at < count && !text_equal(words[at], "--"); at++)
        line->wants_help |= text_equal(words[at], "--help") || text_equal(words[at], "-h");
    if (line->wants_help)
        return true;
    struct parser parser = {.command = command, .settings = settings};
    add_specs(&parser, command->options);
    add_specs(&parser, command->shared_options);
    bool parsed = read_words(&parser, count, words, line, error) &&
                  read_config(&parser, line, error) && fill_defaults(&parser, error);
    for (size_t i = 0; i < parser.count; i++) {
        const void *member = parser.settings + parser.specs[i]->offset;
        if (parser.specs[i]->type == OPTION_TEXTS)
            *ARRAY_APPEND(line->lists, line->list_count) =
                ((const struct text_list *)member)->items;
    }
    return parsed;
}

static void print_option(const struct option_spec *spec, FILE *out)
{
    AUTO_FREE char *help =
        spec->fallback != NULL
            ? text_format("%s (default: %s)", spec->help, spec->fallback)
            : text_format("%s%s", spec->help, spec->required ? " (required)" : "");
    int column =
        fprintf(out, "  --%s %s", spec->name, spec->value_name != NULL ? spec->value_name : "");
    char *rest = NULL;
    for (char *word = strtok_r(help, " ", &rest); word != NULL; word = strtok_r(NULL, " ", &rest)) {
        if (column + (int)strlen(word) >= HELP_WIDTH) {
            fputc('\n', out);
            column = 0;
        }
        column += fprintf(out, "%*s%s", column < HELP_COLUMN ? HELP_COLUMN - column : 1, "", word);
    }
    fputc('\n', out);
}

void options_print_help(const struct command_spec *command, FILE *out)
{
    static const struct option_spec config = {
        .name = "config", .value_name = "FILE", .help = "a YAML file with these flags as its keys"};
    struct parser parser = {0};
    add_specs(&parser, command->options);
    add_specs(&parser, command->shared_options);
    fprintf(out, "Usage: %s [FLAG...]%s%s\n\n%s\n\nFlags:\n", command->name,
            command->arguments != NULL ? " " : "",
            command->arguments != NULL ? command->arguments : "", command->summary);
    for (size_t i = 0; i < parser.count; i++)
        print_option(parser.specs[i], out);
    print_option(&config, out);
    if (command->examples != NULL)
        fprintf(out, "\nExamples:\n%s", command->examples);
}

void command_line_free(struct command_line *line)
{
    for (size_t i = 0; i < line->list_count; i++)
        free(line->lists[i]);
    free(line->lists);
    free(line->arguments.items);
    document_release(&line->config);
}
