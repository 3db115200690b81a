#include <inttypes.h>
#include <string.h>

#include "daemon/cli/commands/commands.h"
#include "daemon/cli/fio_logs.h"
#include "daemon/cli/import_view.h"
#include "daemon/cli/selection.h"
#include "daemon/cli/terminal.h"
#include "proto/text.h"
#include "proto/units.h"

struct import_flags {
    struct common_flags common;
    const char *model, *drive, *kind, *capacity, *time_column, *time_unit, *speed_column, *unit;
    const char *block, *jobs, *decimal, *encoding;
    bool create, dry_run;
};

struct remove_flags {
    struct common_flags common;
    bool with_runs;
};

/* 0 on failure. */
static int64_t find_drive(const struct invocation *call, const char *name, struct error *error)
{
    json_auto_t *drive = selection_fetch_drive(call->client, name, error);
    return json_get_integer(drive, "id");
}

static bool add_options(const struct invocation *call, struct buffer *path, struct error *error)
{
    const struct import_flags *flags = call->flags;
    const char *const options[][2] = {
        {"model", flags->model},         {"kind", flags->kind},
        {"capacity", flags->capacity},   {"time_column", flags->time_column},
        {"time_unit", flags->time_unit}, {"speed_column", flags->speed_column},
        {"unit", flags->unit},           {"block", flags->block},
        {"jobs", flags->jobs},           {"decimal", flags->decimal},
        {"encoding", flags->encoding},   {"create", flags->create ? "true" : NULL}};
    buffer_add_text(path, flags->dry_run ? "/imports/preview" : "/imports");
    for (size_t i = 0; i < COUNT_OF(options); i++)
        client_add_query(path, options[i][0], options[i][1]);
    if (flags->drive == NULL)
        return true;
    int64_t id = find_drive(call, flags->drive, error);
    AUTO_FREE char *number = text_format("%" PRId64, id);
    client_add_query(path, "drive", number);
    return id != 0;
}

static json_t *send_file(const struct invocation *call, struct buffer *path, const char *file,
                         struct error *error)
{
    const struct import_flags *flags = call->flags;
    client_add_query(path, "name", basename(file));
    long jobs_beside = fio_logs_count_beside(file);
    if (flags->jobs == NULL && jobs_beside > 0) {
        AUTO_FREE char *jobs = text_format("%ld", jobs_beside);
        client_add_query(path, "jobs", jobs);
    }
    return client_upload(call->client, "POST", path->data, file, error);
}

static json_t *send_logs(const struct invocation *call, struct buffer *path,
                         const char *const files[], size_t count, struct error *error)
{
    AUTO_BUFFER struct buffer archive = {0};
    if (!fio_logs_pack(files, count, &archive, error))
        return NULL;
    AUTO_FREE char *name = text_format("%.200s and others.tar.gz", basename(files[0]));
    client_add_query(path, "name", name);
    return client_send(call->client, "POST", path->data, &archive, error);
}

/* Several files are the logs of one run. */
static bool import_one(const struct invocation *call, const char *const files[], size_t count,
                       struct error *error)
{
    const struct import_flags *flags = call->flags;
    AUTO_BUFFER struct buffer path = {0};
    if (!add_options(call, &path, error))
        return false;
    json_auto_t *answer = count > 1 ? send_logs(call, &path, files, count, error)
                                    : send_file(call, &path, files[0], error);
    if (answer == NULL)
        return false;
    const char *refusal = json_get_text(answer, "refusal");
    if (call->json)
        terminal_print_json(answer);
    if (refusal != NULL)
        return error_set(error, ERROR_INVALID, "%s: %s", files[0], refusal);
    if (!call->json && flags->dry_run)
        import_view_print_preview(answer);
    else if (!call->json)
        import_view_print(answer);
    return true;
}

static bool import_files(const struct invocation *call, struct error *error)
{
    if (call->count == 1 || fio_logs_are_named(call->arguments, call->count))
        return import_one(call, call->arguments, call->count, error);
    size_t refused = 0;
    for (size_t i = 0; i < call->count; i++) {
        const char *file = call->arguments[i];
        if (!call->json)
            terminal_say(stdout, "%s:", file);
        fflush(stdout);
        if (import_one(call, &call->arguments[i], 1, error))
            continue;
        if (!text_starts_with(error->message, file))
            error_write_prefix(error, "%s", file);
        command_fail(error, EXIT_FAILURE);
        refused++;
    }
    if (refused > 0)
        return error_set(error, ERROR_INVALID, "%zu of %zu files were refused", refused,
                         call->count);
    return true;
}

/* Calls /drives/ID and the action, for the drive that the first argument names. */
static json_t *call_drive(const struct invocation *call, const char *method, const char *action,
                          const json_t *body, struct error *error)
{
    int64_t id = find_drive(call, call->arguments[0], error);
    if (id == 0)
        return NULL;
    AUTO_FREE char *path = text_format("/drives/%" PRId64 "%s", id, action);
    return client_call(call->client, method, path, body, error);
}

static bool rename_drive(const struct invocation *call, struct error *error)
{
    json_auto_t *body = json_pack("{s:o}", "model", json_text(call->arguments[1]));
    json_auto_t *drive = call_drive(call, "PATCH", "", body, error);
    if (drive != NULL)
        command_confirm(call, drive, "Drive %" PRId64 " is now the model %s.",
                        json_get_integer(drive, "id"), json_get_text_or_empty(drive, "model"));
    return drive != NULL;
}

static bool size_drive(const struct invocation *call, struct error *error)
{
    uint64_t bytes = 0;
    if (!units_parse_size(call->arguments[1], &bytes, error))
        return false;
    json_auto_t *body = json_object();
    json_set_count(body, "capacity_bytes", bytes);
    json_auto_t *drive = call_drive(call, "PATCH", "", body, error);
    if (drive != NULL)
        command_confirm(call, drive, "Drive %" PRId64 " has %s, and its series were analysed anew.",
                        json_get_integer(drive, "id"),
                        units_format_size((double)bytes, UNITS_DECIMAL).text);
    return drive != NULL;
}

static bool merge_drive(const struct invocation *call, struct error *error)
{
    int64_t into = find_drive(call, call->arguments[1], error);
    if (into == 0)
        return false;
    json_auto_t *body = json_pack("{s:I}", "into", (json_int_t)into);
    json_auto_t *drive = call_drive(call, "POST", "/merge", body, error);
    if (drive != NULL)
        command_confirm(call, drive, "Merged it into drive %" PRId64 ", %s.", into,
                        json_get_text_or_empty(drive, "label"));
    return drive != NULL;
}

static bool remove_drive(const struct invocation *call, struct error *error)
{
    const struct remove_flags *flags = call->flags;
    json_auto_t *answer =
        call_drive(call, "DELETE", flags->with_runs ? "?with_runs=true" : "", NULL, error);
    if (answer != NULL)
        command_confirm(call, answer, "Removed the drive %s.", call->arguments[0]);
    return answer != NULL;
}

#define AT(member) offsetof(struct import_flags, member)

static const struct option_spec import_options[] = {
    {"model", OPTION_TEXT, AT(model), "NAME", "the drive that was measured"},
    {"drive", OPTION_TEXT, AT(drive), "DRIVE", "in place of --model: a drive that the lab has"},
    {"kind", OPTION_TEXT, AT(kind), "KIND", "of a series: linear-write or degradation"},
    {"capacity", OPTION_TEXT, AT(capacity), "SIZE", "of a series: the drive's, such as 500GB"},
    {"time-column", OPTION_TEXT, AT(time_column), "COLUMN",
     "of a series: the heading or number of its times or volumes"},
    {"time-unit", OPTION_TEXT, AT(time_unit), "UNIT", "of that column: s, ms, GB, %"},
    {"speed-column", OPTION_TEXT, AT(speed_column), "COLUMN",
     "of a series: the heading or number of its speeds"},
    {"unit", OPTION_TEXT, AT(unit), "UNIT", "of that column: MB/s, IOPS"},
    {"block", OPTION_TEXT, AT(block), "SIZE", "of a series: the size of its requests"},
    {"jobs", OPTION_TEXT, AT(jobs), "N", "of fio's logs: how many jobs ran at once"},
    {"decimal", OPTION_TEXT, AT(decimal), "MARK", "point or comma, if the table does not show it"},
    {"encoding", OPTION_TEXT, AT(encoding), "NAME", "if it is not UTF-8 or UTF-16: windows-1251"},
    {"create", OPTION_FLAG, AT(create), NULL, "add a drive for each spec sheet that matches none"},
    {"dry-run", OPTION_FLAG, AT(dry_run), NULL, "only show how it would be read"},
    {NULL},
};

static const struct option_spec remove_options[] = {
    {"with-runs", OPTION_FLAG, offsetof(struct remove_flags, with_runs), NULL,
     "delete its runs too"},
    {NULL},
};

const struct command import_command = {
    .spec = {"ssdlab import", "FILE...", "Take in results that another tool measured.",
             "  ssdlab import fio.json --model 'Alpha 500'\n"
             "  ssdlab import pcmark.csv --drive 3\n"
             "  ssdlab import write_bw.*.log --model 'Alpha 500' --kind degradation --capacity "
             "500GB\n"
             "  ssdlab import prices.csv --dry-run\n",
             import_options},
    .run = import_files,
    .least_arguments = 1,
    .most_arguments = ANY_NUMBER,
    .flags_bytes = sizeof(struct import_flags),
};

const struct command drives_rename_command = {
    .spec = {"ssdlab drives rename", "DRIVE MODEL", "Give an imported drive another model.",
             "  ssdlab drives rename 'Alhpa 500' 'Alpha 500'\n"},
    .run = rename_drive,
    .least_arguments = 2,
    .most_arguments = 2,
};

const struct command drives_capacity_command = {
    .spec = {"ssdlab drives capacity", "DRIVE SIZE", "Give an imported drive its capacity.",
             "  ssdlab drives capacity 'Alpha 500' 500GB\n"},
    .run = size_drive,
    .least_arguments = 2,
    .most_arguments = 2,
};

const struct command drives_merge_command = {
    .spec = {"ssdlab drives merge", "DRIVE INTO", "Merge an imported drive into another drive.",
             "  ssdlab drives merge 'Alpha 500GB' 3\n"},
    .run = merge_drive,
    .least_arguments = 2,
    .most_arguments = 2,
};

const struct command drives_remove_command = {
    .spec = {"ssdlab drives remove", "DRIVE", "Remove an imported drive.",
             "  ssdlab drives remove 'Alpha 500' --with-runs\n", remove_options},
    .run = remove_drive,
    .least_arguments = 1,
    .most_arguments = 1,
    .flags_bytes = sizeof(struct remove_flags),
};
