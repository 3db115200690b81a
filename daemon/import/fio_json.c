/* fio's --output-format=json. The clones of a job (numjobs) become one result. */
#include <ctype.h>
#include <math.h>
#include <string.h>

#include "daemon/import/formats.h"
#include "proto/text.h"
#include "proto/units.h"

enum { MAX_JOBS = 2000 };

static const char marker[] = "\"fio version\"";

struct job {
    const json_t *document;
    const json_t *first;
    size_t first_index, clone_count;
};

struct totals {
    double iops, bytes_per_s, ios, latency_sum_ns, latency_max_ns;
    double bytes[2];
    const json_t *only_side; /* percentiles of several cannot be merged */
    size_t side_count;
    double failure;
};

bool fio_json_fits(const char *text)
{
    return strstr(text, marker) != NULL;
}

static const char *option(const struct job *job, const char *name, const char *fallback)
{
    const char *own = json_get_text(json_object_get(job->first, "job options"), name);
    const char *shared = json_get_text(json_object_get(job->document, "global options"), name);
    return own != NULL ? own : shared != NULL ? shared : fallback;
}

static uint64_t count_option(const struct job *job, const char *name, const char *fallback,
                             uint64_t most)
{
    uint64_t count = strtoull(option(job, name, fallback), NULL, 10);
    return count < most ? count : most;
}

/* fio 2 gives microseconds, under names without _ns. */
static double latency_ns(const json_t *side, const char *name, const char *figure,
                         const char *percentile)
{
    AUTO_FREE char *in_ns = text_format("%s_ns", name);
    bool old = json_object_get(side, in_ns) == NULL;
    const json_t *figures = json_object_get(side, old ? name : in_ns);
    double value = percentile != NULL
                       ? json_get_number(json_object_get(figures, figure), percentile)
                       : json_get_number(figures, figure);
    return value > 0 ? value * (old ? 1000 : 1) : NAN;
}

static void add_side(struct totals *totals, const json_t *side, bool writes)
{
    double iops = json_get_number(side, "iops");
    double exact = json_get_number(side, "bw_bytes");
    bool is_old =
        json_object_get(side, "lat") != NULL && json_object_get(side, "io_kbytes") == NULL;
    if (!(iops > 0))
        return;
    double ios = iops * json_get_number(side, "runtime") / 1000;
    totals->iops += iops;
    totals->bytes_per_s += isnan(exact) ? json_get_number(side, "bw") * KIB : exact;
    /* fio 2 gives io_bytes in KiB. */
    totals->bytes[writes] += json_get_number(side, "io_bytes") * (is_old ? (double)KIB : 1);
    totals->ios += ios;
    totals->latency_sum_ns += ios * latency_ns(side, "lat", "mean", NULL);
    totals->latency_max_ns = fmax(totals->latency_max_ns, latency_ns(side, "lat", "max", NULL));
    totals->only_side = totals->side_count++ == 0 ? side : NULL;
}

static const char *mode_of(const struct job *job)
{
    return option(job, "rw", option(job, "readwrite", "read"));
}

static bool is_mixed(const char *mode)
{
    return strstr(mode, "rw") != NULL || strstr(mode, "readwrite") != NULL;
}

static struct totals sum_clones(const struct job *job)
{
    /* A job that writes reads only to verify, and does so afterwards. */
    bool only_verifies = option(job, "verify", NULL) != NULL && !is_mixed(mode_of(job)) &&
                         strstr(mode_of(job), "write") != NULL;
    struct totals totals = {.latency_max_ns = NAN};
    for (size_t i = 0; i < job->clone_count; i++) {
        const json_t *clone =
            json_array_get(json_object_get(job->document, "jobs"), job->first_index + i);
        if (!only_verifies)
            add_side(&totals, json_object_get(clone, "read"), false);
        add_side(&totals, json_object_get(clone, "write"), true);
        totals.failure = fmax(totals.failure, json_get_number(clone, "error"));
    }
    return totals;
}

static uint64_t block_of(const struct job *job, const struct totals *totals)
{
    char *unit = NULL;
    uint64_t block = strtoull(option(job, "bs", option(job, "blocksize", "4k")), &unit, 10);
    int letter = tolower((unsigned char)unit[0]);
    bool plain = block <= GIB &&
                 (letter == '\0' ||
                  (strchr("km", letter) != NULL && strspn(unit + 1, "bB") == strlen(unit + 1))) &&
                 option(job, "bssplit", option(job, "bsrange", NULL)) == NULL;
    if (plain)
        return block * (letter == 'k' ? KIB : letter == 'm' ? MIB : 1);
    double mean = totals->bytes_per_s / totals->iops;
    return mean > 0 && mean <= GIB ? (uint64_t)llround(mean / 512) * 512 : 0;
}

static struct load_point point_of(const struct job *job, const struct totals *totals)
{
    static const char *const one_at_a_time[] = {"sync",    "psync", "vsync", "pvsync",
                                                "pvsync2", "mmap",  NULL};
    const char *mode = mode_of(job);
    bool mixed = is_mixed(mode);
    uint64_t mix = option(job, "rwmixread", NULL) != NULL
                       ? count_option(job, "rwmixread", "", 100)
                       : 100 - count_option(job, "rwmixwrite", "50", 100);
    bool queues = text_find_word(one_at_a_time, option(job, "ioengine", "psync")) < 0;
    return (struct load_point){.random = text_starts_with(mode, "rand"),
                               .read_percent = mixed                          ? mix
                                               : strstr(mode, "read") != NULL ? 100
                                                                              : 0,
                               .block_bytes = block_of(job, totals),
                               .depth = queues ? count_option(job, "iodepth", "1", INT32_MAX) : 1,
                               .threads = job->clone_count > 1
                                              ? job->clone_count
                                              : count_option(job, "numjobs", "1", INT32_MAX)};
}

static void add_metrics(json_t *result, const struct totals *totals)
{
    static const char *const percentiles[][2] = {{"latency_p50_ns", "50.000000"},
                                                 {"latency_p99_ns", "99.000000"},
                                                 {"latency_p999_ns", "99.900000"}};
    import_metric(result, "iops", totals->iops);
    import_metric(result, "bytes_per_s", totals->bytes_per_s);
    import_metric(result, "read_bytes", totals->bytes[0]);
    import_metric(result, "write_bytes", totals->bytes[1]);
    import_metric(result, "latency_mean_ns", totals->latency_sum_ns / totals->ios);
    import_metric(result, "latency_max_ns", totals->latency_max_ns);
    for (size_t i = 0; i < COUNT_OF(percentiles); i++) {
        double whole = latency_ns(totals->only_side, "lat", "percentile", percentiles[i][1]);
        import_metric(result, percentiles[i][0],
                      isnan(whole)
                          ? latency_ns(totals->only_side, "clat", "percentile", percentiles[i][1])
                          : whole);
    }
}

/* fio runs the jobs of a group at once; stonewall begins a new group. */
static bool has_neighbours(const struct job *job)
{
    const json_t *jobs = json_object_get(job->document, "jobs");
    const json_t *group = json_object_get(job->first, "groupid");
    const size_t beside[] = {job->first_index - 1, job->first_index + job->clone_count};
    for (size_t i = 0; i < COUNT_OF(beside); i++)
        if (json_equal(group, json_object_get(json_array_get(jobs, beside[i]), "groupid")))
            return true;
    return false;
}

static void add_job(json_t *drive, const struct job *job)
{
    static const char *const defining[] = {"runtime", "size",     "ramp_time", "direct",
                                           "fsync",   "sync",     "bssplit",   "bsrange",
                                           "rate",    "rate_iops"};
    struct totals totals = sum_clones(job);
    struct load_point point = point_of(job, &totals);
    json_t *definition = json_pack("{s:s}", "source", "fio");
    for (size_t i = 0; i < COUNT_OF(defining); i++)
        if (option(job, defining[i], NULL) != NULL)
            json_set_text(definition, defining[i], option(job, defining[i], NULL));
    AUTO_FREE char *test = text_format("%s-%s", point.random ? "random" : "sequential",
                                       point.read_percent == 100 ? "read"
                                       : point.read_percent == 0 ? "write"
                                                                 : "mixed");
    json_t *result = import_load_result(drive, test, "io", "", &point, definition);
    json_set_text(json_object_get(import_outcome(result), "details"), "fio_job",
                  json_get_text(job->first, "jobname"));
    if (totals.failure != 0) {
        AUTO_FREE char *cause = text_format("fio ended this job with error %.0f", totals.failure);
        json_set_text(import_outcome(result), "failed", cause);
    } else if (totals.side_count == 0) {
        json_set_text(result, "skipped", "this fio job neither read nor wrote");
    } else if (!is_mixed(mode_of(job)) && totals.bytes[point.read_percent == 100] > 0) {
        json_set_text(import_outcome(result), "failed",
                      "group_reporting has merged jobs that read with jobs that write, so these "
                      "figures are of no one load");
    }
    if (has_neighbours(job))
        json_add_remark(json_object_get(result, "flags"), "concurrent-jobs",
                        "Other fio jobs ran at the same time, and may have shared the drive.");
    add_metrics(result, &totals);
    if (!text_equal(option(job, "direct", "0"), "1") &&
        !text_equal(option(job, "buffered", "1"), "0"))
        json_add_remark(json_object_get(result, "flags"), "page-cache",
                        "fio ran without direct=1, so the page cache is part of this figure.");
}

static int line_at(const char *text, const char *place)
{
    int line = 1;
    for (; text < place; text++)
        line += *text == '\n';
    return line;
}

/* Warnings may stand around the document, and fio repeats keys in it. */
static json_t *parse_document(const char *text, struct error *error)
{
    const char *first = strstr(text, marker);
    const char *second = strstr(first + 1, marker);
    if (second != NULL) {
        error_at_line(error, line_at(text, second),
                      "a second report begins here: import each from a file of its own");
        return NULL;
    }
    const char *start = text;
    while (*start != '\0' && start[strspn(start, " \t")] != '{')
        start += strcspn(start, "\n") + (strchr(start, '\n') != NULL);
    json_error_t fault;
    json_t *document = json_loads(start, JSON_DISABLE_EOF_CHECK | JSON_DECODE_INT_AS_REAL, &fault);
    if (document == NULL)
        error_at_line(error, line_at(text, start) + fault.line - 1, "not JSON: %s", fault.text);
    return document;
}

static bool is_clone(const json_t *first, const json_t *other)
{
    return json_equal(json_object_get(first, "jobname"), json_object_get(other, "jobname")) &&
           json_equal(json_object_get(first, "groupid"), json_object_get(other, "groupid")) &&
           json_equal(json_object_get(first, "job options"), json_object_get(other, "job options"));
}

bool fio_json_read(const char *text, const struct import_options *options, struct import *import,
                   struct error *error)
{
    json_auto_t *document = parse_document(text, error);
    json_t *drive = document != NULL ? import_drive(import, options->model, "", 0, error) : NULL;
    const json_t *jobs = json_object_get(document, "jobs");
    import->format = "fio-json";
    if (drive == NULL)
        return false;
    if (json_array_size(jobs) == 0 || json_array_size(jobs) > MAX_JOBS)
        return error_set(error, ERROR_INVALID, "fio's report must hold 1 to %d \"jobs\"", MAX_JOBS);
    for (size_t at = 0; at < json_array_size(jobs);) {
        struct job job = {document, json_array_get(jobs, at), at, 1};
        if (!json_is_object(json_object_get(job.first, "job options")) &&
            json_object_get(document, "global options") == NULL)
            return error_set(error, ERROR_INVALID,
                             "job %zu has no \"job options\", so its load cannot be told", at + 1);
        while (is_clone(job.first, json_array_get(jobs, at + job.clone_count)))
            job.clone_count++;
        add_job(drive, &job);
        at += job.clone_count;
    }
    return true;
}
