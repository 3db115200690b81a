#include "proto/document.h"

#include <stdio.h>
#include <string.h>
#include <yaml.h>

#include "proto/buffer.h"
#include "proto/text.h"

enum { MAX_NESTING = 16, MAX_KEYS = 500, MAX_KEY_BYTES = 200, MAX_TAG_DIRECTIVES = 100 };

struct reader {
    yaml_parser_t parser;
    yaml_event_t event;
    const struct buffer *source;
};

static int event_line(const struct reader *reader)
{
    return (int)reader->event.start_mark.line + 1;
}

/* Names what is hard to see in a line that YAML cannot read. */
static const char *hint_for_line(const struct reader *reader, int number)
{
    const char *line = reader->source->data;
    for (; number > 1 && strchr(line, '\n') != NULL; number--)
        line = strchr(line, '\n') + 1;
    if (line[strspn(line, " ")] == '\t')
        return "; indent with spaces, not tabs";
    if (text_starts_with(line, "```"))
        return "; remove the ``` lines around the text";
    if (memmem(line, strcspn(line, "\n"), "\u00a0", strlen("\u00a0")) != NULL)
        return "; it has a no-break space, as text from a web page may: type a plain one";
    return "";
}

static bool advance(struct reader *reader, struct error *error)
{
    const yaml_parser_t *parser = &reader->parser;
    yaml_event_delete(&reader->event);
    if (yaml_parser_parse(&reader->parser, &reader->event))
        return true;
    if (parser->error == YAML_READER_ERROR) {
        int line = 1;
        for (size_t at = 0; at < parser->problem_offset && at < reader->source->size; at++)
            line += reader->source->data[at] == '\n';
        return error_at_line(error, line, "%s; save the file as UTF-8 text", parser->problem);
    }
    int line = (int)parser->problem_mark.line + 1;
    return error_at_line(error, line, "not valid YAML: %s%s",
                         parser->problem != NULL ? parser->problem : "it cannot be read",
                         hint_for_line(reader, line));
}

static bool copy_scalar(const struct reader *reader, char **text, struct error *error)
{
    const char *value = (const char *)reader->event.data.scalar.value;
    if (strlen(value) != reader->event.data.scalar.length)
        return error_at_line(error, event_line(reader), "text may not hold a NUL character");
    *text = memory_copy_text(value);
    return true;
}

static bool read_node(struct reader *reader, struct node *node, int depth, struct error *error);

static bool read_list(struct reader *reader, struct node *list, int depth, struct error *error)
{
    list->type = NODE_LIST;
    while (advance(reader, error)) {
        if (reader->event.type == YAML_SEQUENCE_END_EVENT)
            return true;
        struct node *item = ARRAY_APPEND(list->children, list->count);
        item->key = list->key != NULL ? memory_copy_text(list->key) : NULL;
        item->line = event_line(reader);
        if (!read_node(reader, item, depth + 1, error))
            return false;
    }
    return false;
}

static bool read_map(struct reader *reader, struct node *map, int depth, struct error *error)
{
    map->type = NODE_MAP;
    while (advance(reader, error)) {
        int line = event_line(reader);
        if (reader->event.type == YAML_MAPPING_END_EVENT)
            return true;
        if (reader->event.type != YAML_SCALAR_EVENT ||
            reader->event.data.scalar.length > MAX_KEY_BYTES)
            return error_at_line(error, line, "a key must be a plain word");
        if (map->count == MAX_KEYS)
            return error_at_line(error, line, "more than %d keys in one place", MAX_KEYS);
        const struct node *twin = node_find(map, (const char *)reader->event.data.scalar.value);
        if (twin != NULL)
            return error_at_line(error, line, "%s: given twice, first on line %d", twin->key,
                                 twin->line);
        struct node *member = ARRAY_APPEND(map->children, map->count);
        member->line = line;
        if (!copy_scalar(reader, &member->key, error))
            return false;
        if (!advance(reader, error))
            return false;
        if (!read_node(reader, member, depth + 1, error))
            return false;
    }
    return false;
}

static bool read_node(struct reader *reader, struct node *node, int depth, struct error *error)
{
    if (depth > MAX_NESTING)
        return error_at_line(error, node->line, "nested deeper than %d levels", MAX_NESTING);
    switch (reader->event.type) {
    case YAML_SCALAR_EVENT:
        return copy_scalar(reader, &node->text, error);
    case YAML_SEQUENCE_START_EVENT:
        return read_list(reader, node, depth, error);
    case YAML_MAPPING_START_EVENT:
        return read_map(reader, node, depth, error);
    default:
        return error_at_line(error, event_line(reader),
                             "aliases (*name) are not supported: write the value out");
    }
}

static bool skip_events(struct reader *reader, int count, struct error *error)
{
    for (int i = 0; i < count; i++)
        if (!advance(reader, error))
            return false;
    return true;
}

static bool read_root(struct reader *reader, struct node *root, struct error *error)
{
    if (!skip_events(reader, 2, error))
        return false;
    if (reader->event.type == YAML_STREAM_END_EVENT)
        return true;
    if (!advance(reader, error))
        return false;
    root->line = event_line(reader);
    if (reader->event.type != YAML_MAPPING_START_EVENT)
        return error_at_line(error, root->line, "expected lines of the form \"key: value\"%s",
                             hint_for_line(reader, root->line));
    if (!read_map(reader, root, 1, error))
        return false;
    if (!skip_events(reader, 2, error))
        return false;
    if (reader->event.type == YAML_STREAM_END_EVENT)
        return true;
    return error_at_line(error, event_line(reader), "only one document is allowed in a file");
}

static bool read_escape(const char *text, unsigned long *code)
{
    char digits[5] = {0};
    if (!text_starts_with(text, "\\u") || strspn(text + 2, "0123456789abcdefABCDEF") < 4)
        return false;
    memcpy(digits, text + 2, 4);
    *code = strtoul(digits, NULL, 16);
    return true;
}

/* JSON writes characters above U+FFFF as two escapes, which libyaml refuses; YAML has one. */
static void join_surrogates(const struct buffer *json, struct buffer *yaml)
{
    for (size_t at = 0; at < json->size;) {
        const char *here = json->data + at;
        unsigned long high = 0;
        unsigned long low = 0;
        size_t size = here[0] == '\\' && at + 1 < json->size ? 2 : 1;
        if (read_escape(here, &high) && high >> 10 == 0x36 && read_escape(here + 6, &low) &&
            low >> 10 == 0x37) {
            buffer_format(yaml, "\\U%08lx", 0x10000 + ((high & 0x3ff) << 10 | (low & 0x3ff)));
            size = 12;
        } else {
            buffer_add(yaml, here, size);
        }
        at += size;
    }
}

/* libyaml holds each against all before it, which for a file full of them takes many seconds. */
static size_t count_tag_directives(const char *text, size_t size)
{
    static const char in_utf16[] = "%\0T\0A\0G";
    size_t count = 0;
    for (size_t at = 0; at < size; at++) {
        size_t left = size - at;
        count += left >= strlen("%TAG") && memcmp(text + at, "%TAG", strlen("%TAG")) == 0;
        count += left >= sizeof in_utf16 && memcmp(text + at, in_utf16, sizeof in_utf16 - 1) == 0;
    }
    return count;
}

struct node *document_parse(const char *text, size_t size, struct error *error)
{
    if (size > DOCUMENT_MAX_BYTES) {
        error_set(error, ERROR_TOO_LARGE, "the file is larger than the limit of 1 MiB");
        return NULL;
    }
    if (count_tag_directives(text, size) > MAX_TAG_DIRECTIVES) {
        error_set(error, ERROR_INVALID, "the file has more than %d %%TAG lines, and needs none",
                  MAX_TAG_DIRECTIVES);
        return NULL;
    }
    AUTO_BUFFER struct buffer written = {0};
    AUTO_BUFFER struct buffer rewritten = {0};
    struct reader reader = {.source = &written};
    buffer_add(&written, text, size);
    if (written.data[strspn(written.data, " \t\r\n\xef\xbb\xbf")] == '{') {
        join_surrogates(&written, &rewritten);
        reader.source = &rewritten;
    }
    AUTO_DOCUMENT struct node *root = memory_new(1, sizeof *root);
    *root = (struct node){.type = NODE_MAP, .line = 1};
    if (!yaml_parser_initialize(&reader.parser))
        abort();
    yaml_parser_set_input_string(&reader.parser, (const unsigned char *)reader.source->data,
                                 reader.source->size);
    bool read = read_root(&reader, root, error);
    yaml_event_delete(&reader.event);
    yaml_parser_delete(&reader.parser);
    return read ? TAKE(root) : NULL;
}

static void clear_node(struct node *node)
{
    for (size_t i = 0; i < node->count; i++)
        clear_node(&node->children[i]);
    free(node->children);
    free(node->key);
    free(node->text);
}

void document_release(struct node **root)
{
    if (*root != NULL)
        clear_node(*root);
    free(memory_take(root));
}

const struct node *node_find(const struct node *map, const char *key)
{
    for (size_t i = 0; map != NULL && map->type == NODE_MAP && i < map->count; i++)
        if (text_equal(map->children[i].key, key))
            return &map->children[i];
    return NULL;
}

bool node_check_keys(const struct node *map, const char *const allowed[], struct error *error)
{
    if (map->type != NODE_MAP) {
        AUTO_FREE char *keys = text_join_words(allowed);
        error_set(error, ERROR_INVALID, "expected \"key: value\" pairs with the keys %s", keys);
        return node_blame(map, error);
    }
    for (size_t i = 0; i < map->count; i++) {
        const struct node *member = &map->children[i];
        if (text_find_word(allowed, member->key) < 0) {
            AUTO_FREE char *keys = text_join_words(allowed);
            return error_at_line(error, member->line, "%s: unknown key; allowed here: %s",
                                 member->key, keys);
        }
    }
    return true;
}

const char *node_text(const struct node *node, struct error *error)
{
    if (node->type != NODE_TEXT) {
        error_set(error, ERROR_INVALID, "expected a single value, not a %s",
                  node->type == NODE_LIST ? "list" : "group of keys");
        node_blame(node, error);
    }
    return node->text;
}

bool node_blame(const struct node *node, struct error *error)
{
    if (node->key != NULL)
        error_prefix(error, "%s", node->key);
    return error_at_line(error, node->line, "%s", error->message);
}
