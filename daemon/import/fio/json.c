/* fio's --output-format=json, also from a client and with --status-interval. */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "daemon/import/fio/report.h"
#include "daemon/import/formats.h"
#include "proto/text.h"

static const char marker[] = "\"fio version\"";
static const char blanks[] = " \t\n";

/* A run that has done this much of its later totals was no snapshot on the way to them. */
static const double SNAPSHOT_SHARE = 0.95;

struct document {
    json_t *json;
    const char *start, *end;
};

static void document_free(struct document *document)
{
    json_decref(document->json);
}

bool fio_json_fits(const char *text)
{
    return strstr(text, marker) != NULL;
}

static double figure(const json_t *object, const char *key)
{
    double value = json_get_number(object, key);
    return value > 0 ? value : 0;
}

/* fio 2 gives microseconds, under names without _ns. */
static const json_t *find_latencies(const json_t *side, const char *name, double *scale)
{
    AUTO_FREE char *in_ns = text_format("%s_ns", name);
    const json_t *latencies = json_object_get(side, in_ns);
    *scale = latencies != NULL ? 1 : 1000;
    return latencies != NULL ? latencies : json_object_get(side, name);
}

static double read_percentile(const json_t *side, const char *name, double percent)
{
    char key[32];
    snprintf(key, sizeof key, "%f", percent);
    double scale = 1;
    const json_t *latencies = find_latencies(side, name, &scale);
    return scale * figure(json_object_get(latencies, "percentile"), key);
}

static struct fio_side read_side(const json_t *json)
{
    if (figure(json, "iops") == 0)
        return (struct fio_side){0};
    /* fio 2 gives io_bytes in KiB. */
    bool is_old =
        json_object_get(json, "lat") != NULL && json_object_get(json, "io_kbytes") == NULL;
    double scale = 1;
    const json_t *latencies = find_latencies(json, "lat", &scale);
    struct fio_side side = {.iops = figure(json, "iops"),
                            .bytes_per_s = figure(json, "bw_bytes"),
                            .bytes = figure(json, "io_bytes") * (is_old ? (double)KIB : 1),
                            .runtime_ms = figure(json, "runtime"),
                            .latency_mean_ns = scale * figure(latencies, "mean"),
                            .latency_max_ns = scale * figure(latencies, "max")};
    if (side.bytes_per_s == 0)
        side.bytes_per_s = figure(json, "bw") * KIB;
    for (size_t i = 0; i < FIO_PERCENTILES; i++) {
        side.percentiles_ns[i] = read_percentile(json, "lat", fio_percentiles[i]);
        if (side.percentiles_ns[i] == 0)
            side.percentiles_ns[i] = read_percentile(json, "clat", fio_percentiles[i]);
    }
    return side;
}

static uint64_t read_usual_depth(const json_t *job)
{
    static const char *const levels[] = {"1", "2", "4", "8", "16", "32", ">=64"};
    for (size_t i = 0; i < COUNT_OF(levels); i++)
        if (figure(json_object_get(job, "iodepth_level"), levels[i]) > 50)
            return UINT64_C(1) << i;
    return 0;
}

/* job_runtime adds up the times of a group's jobs. A job that verifies has phases, which do too. */
static uint64_t count_summed_jobs(const json_t *job, const struct fio_entry *entry, bool verifies)
{
    double longest_ms = 0;
    for (int side = 0; side < FIO_SIDES; side++)
        longest_ms = fmax(longest_ms, entry->sides[side].runtime_ms);
    if (verifies || longest_ms < 1000)
        return 0;
    return (uint64_t)fmin(round(figure(job, "job_runtime") / longest_ms), INT32_MAX);
}

static void add_options(struct fio_options *options, const json_t *object)
{
    const char *name;
    const json_t *value;
    json_object_foreach ((json_t *)object, name, value)
        if (json_is_string(value) && options->count < FIO_MAX_OPTIONS)
            fio_options_add(options, name, json_string_value(value), 0);
}

/* With several clients each has global options of its own. */
static const json_t *globals_of_host(const json_t *document, const char *host)
{
    size_t index;
    const json_t *globals;
    json_array_foreach (json_object_get(document, "global options"), index, globals)
        if (text_equal(json_get_text(globals, "hostname"), host))
            return globals;
    return NULL;
}

static void read_entry(const json_t *document, const json_t *job, struct fio_report *report)
{
    struct fio_entry *entry = ARRAY_APPEND(report->entries, report->count);
    entry->name = memory_copy_text(json_get_text_or_empty(job, "jobname"));
    entry->host = memory_copy_text(json_get_text_or_empty(job, "hostname"));
    entry->group = (int64_t)fmin(figure(job, "groupid"), INT32_MAX);
    entry->error = figure(job, "error");
    for (int side = 0; side < FIO_SIDES; side++)
        entry->sides[side] = read_side(json_object_get(job, fio_side_names[side]));
    add_options(&entry->options, globals_of_host(document, entry->host));
    add_options(&entry->options, json_object_get(job, "job options"));
    bool verifies = fio_options_is_on(&entry->options, "verify") ||
                    fio_options_is_on(&report->globals, "verify");
    entry->summed_jobs = count_summed_jobs(job, entry, verifies);
    entry->usual_depth = read_usual_depth(job);
}

/* The next value, and the place after it and its separator. */
static json_t *take_value(const char **at, const char *end)
{
    json_error_t fault;
    json_t *value =
        json_loadb(*at, (size_t)(end - *at), JSON_DECODE_ANY | JSON_DISABLE_EOF_CHECK, &fault);
    if (value == NULL)
        return NULL;
    *at += fault.position;
    *at += strspn(*at, " \t\n:,");
    return value;
}

/* fio repeats a key for each global section that sets it, and a JSON object keeps only the last. */
static void read_globals(const struct document *document, struct fio_options *globals)
{
    const char *at = strstr(document->start, "\"global options\"");
    if (at == NULL || at >= document->end)
        return;
    json_decref(take_value(&at, document->end));
    if (*at != '{')
        return;
    at++;
    while (at < document->end && globals->count < FIO_MAX_OPTIONS) {
        json_auto_t *name = take_value(&at, document->end);
        if (!json_is_string(name) || at >= document->end)
            return;
        json_auto_t *value = take_value(&at, document->end);
        if (json_is_string(value))
            fio_options_add(globals, json_string_value(name), json_string_value(value), 0);
    }
}

static const json_t *jobs_of(const json_t *document)
{
    const json_t *jobs = json_object_get(document, "jobs");
    return jobs != NULL ? jobs : json_object_get(document, "client_stats");
}

/* Warnings may stand around a document. */
static bool parse_document(const char *text, const char *from, struct document *document,
                           struct error *error)
{
    const char *start = from + strspn(from, blanks);
    while (*start != '\0' && *start != '{') {
        start += strcspn(start, "\n");
        start += strspn(start, blanks);
    }
    json_error_t fault;
    json_decref(document->json);
    document->json = json_loads(start, JSON_DISABLE_EOF_CHECK | JSON_DECODE_INT_AS_REAL, &fault);
    if (document->json == NULL)
        return error_at_line(error, text_line_at(text, start) + fault.line - 1, "not JSON: %s",
                             fault.text);
    document->start = start;
    document->end = start + fault.position;
    return true;
}

static double sum_over_sides(const json_t *document, const char *key)
{
    double sum = 0;
    size_t index;
    const json_t *job;
    json_array_foreach (jobs_of(document), index, job)
        for (int side = 0; side < FIO_SIDES; side++)
            sum += figure(json_object_get(job, fio_side_names[side]), key);
    return sum;
}

static bool has_same_jobs(const json_t *one, const json_t *other)
{
    static const char *const keys[] = {"jobname", "job options"};
    const json_t *own = json_array_get(jobs_of(one), 0), *its = json_array_get(jobs_of(other), 0);
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (json_object_get(own, keys[i]) != NULL &&
            !json_equal(json_object_get(own, keys[i]), json_object_get(its, keys[i])))
            return false;
    const json_t *globals = json_object_get(one, "global options");
    return globals == NULL || json_equal(globals, json_object_get(other, "global options"));
}

static bool refuse_second_run(const char *text, const char *place, struct error *error)
{
    return error_at_line(error, text_line_at(text, place),
                         "the report of a second run begins here: import each from a file of its "
                         "own");
}

/* With --status-interval each document has the totals so far, and the last has them all. */
static bool parse_last_document(const char *text, struct document *last, size_t *count,
                                struct error *error)
{
    if (!parse_document(text, text, last, error))
        return false;
    double first_bytes = sum_over_sides(last->json, "io_bytes");
    double first_ms = sum_over_sides(last->json, "runtime");
    for (*count = 1; strstr(last->end, marker) != NULL; ++*count) {
        json_auto_t *before = json_incref(last->json);
        if (!parse_document(text, last->end, last, error))
            return false;
        if (!has_same_jobs(before, last->json) ||
            sum_over_sides(last->json, "io_bytes") < sum_over_sides(before, "io_bytes"))
            return refuse_second_run(text, last->start, error);
    }
    double last_bytes = sum_over_sides(last->json, "io_bytes");
    double last_ms = sum_over_sides(last->json, "runtime");
    bool is_repeated = first_bytes == last_bytes && first_ms == last_ms;
    if (!is_repeated && (first_bytes == last_bytes || first_ms > SNAPSHOT_SHARE * last_ms))
        return refuse_second_run(text, last->start, error);
    return true;
}

bool fio_json_read(const char *text, const struct import_options *options, struct import *import,
                   struct error *error)
{
    import->format = "fio-json";
    CLEANUP(document_free) struct document document = {0};
    size_t count = 0;
    if (!parse_last_document(text, &document, &count, error))
        return false;
    if (count > 1)
        import_note(import, "Of %zu reports on the way, the last was taken.", count);
    const json_t *jobs = jobs_of(document.json);
    if (json_array_size(jobs) == 0 || json_array_size(jobs) > FIO_MAX_JOBS)
        return error_set(error, ERROR_INVALID, "fio's report must hold 1 to %d \"jobs\"",
                         FIO_MAX_JOBS);
    AUTO_FIO_REPORT struct fio_report report = {0};
    read_globals(&document, &report.globals);
    size_t index;
    const json_t *job;
    json_array_foreach (jobs, index, job) {
        if (index > 0 && text_equal(json_get_text(job, "jobname"), "All clients"))
            import_note(import, "\"All clients\" is the sum of the other jobs, and was left out.");
        else
            read_entry(document.json, job, &report);
    }
    return fio_report_import(&report, options, import, error);
}
