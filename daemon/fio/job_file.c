#include "daemon/fio/job_file.h"

#include <string.h>

#include "proto/text.h"

enum { MAX_JOBS = 1000, MAX_OPTIONS = 300 };

static const char name_letters[] = "abcdefghijklmnopqrstuvwxyz0123456789_-";

bool fio_job_file_fits(const char *text)
{
    for (const char *line = text; *line != '\0'; line += strcspn(line, "\r\n")) {
        line += strspn(line, " \t\r\n");
        if (*line == ';' || *line == '#')
            continue;
        const char *after_name = line + strspn(line, name_letters);
        bool is_json =
            line[0] == '[' && strchr("{[\"]", line[1 + strspn(line + 1, " \t\r\n")]) != NULL;
        return (line[0] == '[' && !is_json) || (after_name > line && *after_name == '=');
    }
    return false;
}

struct parser {
    struct fio_job_file *file;
    struct fio_options globals;
    struct fio_options *section; /* NULL before the first */
};

static void parser_free(struct parser *parser)
{
    fio_options_free(&parser->globals);
}

static bool begin_section(struct parser *parser, char *heading, int line, struct error *error)
{
    size_t length = strlen(heading);
    if (heading[length - 1] != ']')
        return error_at_line(error, line, "a section's name must end with ]");
    heading[length - 1] = '\0';
    const char *name = text_trim(heading + 1);
    parser->section = &parser->globals;
    if (text_equal(name, "global"))
        return true;
    if (parser->file->count == MAX_JOBS)
        return error_at_line(error, line, "a job file may have %d jobs", MAX_JOBS);
    struct fio_job *job = ARRAY_APPEND(parser->file->jobs, parser->file->count);
    job->name = memory_copy_text(name);
    job->line = line;
    fio_options_extend(&job->options, &parser->globals, parser->globals.count);
    parser->section = &job->options;
    return true;
}

static bool parse_line(struct parser *parser, char *text, int line, struct error *error)
{
    text[strcspn(text, ";#")] = '\0';
    text = text_trim(text);
    if (text[0] == '\0')
        return true;
    if (text[0] == '[')
        return begin_section(parser, text, line, error);
    if (text_starts_with(text, "include "))
        return error_at_line(error, line, "include: put that file's lines here instead");
    if (parser->section == NULL)
        return error_at_line(error, line, "this stands above the first section, such as [global]");
    if (parser->section->count == MAX_OPTIONS)
        return error_at_line(error, line, "a job may have %d options", MAX_OPTIONS);
    const char *name = text_trim(strsep(&text, "="));
    const char *value = text != NULL ? text_trim(text) : "";
    /* A section's heading wins over a global name. */
    if (!text_equal(name, "name") || parser->section != &parser->globals)
        fio_options_add(parser->section, name, value, line);
    return true;
}

/* Cuts it off, with any kind of line end. */
static char *take_line(char **rest)
{
    char *line = *rest;
    char *end = line + strcspn(line, "\r\n");
    *rest = end + (text_starts_with(end, "\r\n") ? 2 : *end != '\0');
    *end = '\0';
    return line;
}

bool fio_job_file_parse(const char *text, struct fio_job_file *file, struct error *error)
{
    static const char no_break_space[] = "\u00a0";
    CLEANUP(parser_free) struct parser parser = {.file = file};
    AUTO_FREE char *copy = memory_copy_text(text);
    /* A page that it was copied from may have them. */
    for (char *at = strstr(copy, no_break_space); at != NULL; at = strstr(at, no_break_space))
        memset(at, ' ', strlen(no_break_space));
    int line = 1;
    for (char *rest = copy; *rest != '\0'; line++)
        if (!parse_line(&parser, take_line(&rest), line, error))
            return false;
    if (file->count == 0)
        return error_at_line(error, 1, "the job file has no job: add a section such as [reads]");
    return true;
}

void fio_job_file_free(struct fio_job_file *file)
{
    for (size_t i = 0; i < file->count; i++) {
        free(file->jobs[i].name);
        fio_options_free(&file->jobs[i].options);
    }
    free(file->jobs);
}
