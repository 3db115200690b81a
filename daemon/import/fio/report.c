#include "daemon/import/fio/report.h"

#include <math.h>
#include <sys/param.h>

#include "daemon/import/build.h"
#include "daemon/import/fio/job.h"
#include "proto/text.h"

const char *const fio_side_names[] = {"read", "write", "trim", "mixed", NULL};
const double fio_percentiles[] = {50, 99, 99.9};

/* How far the share of reads may be from the one asked for, in points, given enough requests. */
static const double MIX_SLACK = 5, REQUESTS_TO_SHOW_MIX = 2000;

struct totals {
    struct fio_side sides[FIO_SIDES], all;
    double error;
};

static struct totals sum_job(const struct reported_job *job, const struct job_load *found)
{
    struct totals totals = {0};
    for (int side = 0; side < FIO_SIDES; side++)
        totals.sides[side] = job_sum_side(job, side);
    if (found->certainty <= LOAD_INFERRED && !found->load.does[FIO_READ])
        totals.sides[FIO_READ] = (struct fio_side){0};
    for (int direction = 0; direction < FIO_DIRECTIONS; direction++)
        fio_side_add(&totals.all, &totals.sides[direction]);
    /* unified_rw_reporting=both gives the directions and their sum. */
    if (totals.sides[FIO_MIXED].iops > 0)
        totals.all = totals.sides[FIO_MIXED];
    for (size_t i = 0; i < job->clone_count; i++)
        totals.error = fmax(totals.error, job->first[i].error);
    return totals;
}

static uint64_t block_of(const struct fio_load *load, const struct totals *totals)
{
    const struct fio_blocks *blocks = &load->blocks[fio_load_direction(load)];
    bool is_shared =
        !fio_load_is_mixed(load) || (load->blocks[FIO_WRITE].count == 1 &&
                                     load->blocks[FIO_WRITE].most_bytes == blocks->most_bytes);
    if (blocks->count == 1 && is_shared)
        return blocks->most_bytes;
    double mean = totals->all.bytes_per_s / totals->all.iops;
    return mean > 0 && mean <= GIB ? (uint64_t)llround(mean / 512) * 512 : 0;
}

/* Rates for each direction override the mix, and the text does not give it. */
static uint64_t read_percent_of(const struct reported_job *job, const struct fio_load *load,
                                const struct totals *totals)
{
    double share = 100 * totals->sides[FIO_READ].iops / totals->all.iops;
    double requests = totals->all.iops * totals->all.runtime_ms / 1000;
    bool is_shown = totals->sides[FIO_READ].iops + totals->sides[FIO_WRITE].iops > 0;
    if (!fio_load_is_mixed(load) || !is_shown || !isfinite(share))
        return load->read_percent;
    bool differs =
        requests >= REQUESTS_TO_SHOW_MIX && fabs(share - (double)load->read_percent) > MIX_SLACK;
    return differs || job->report->is_text ? (uint64_t)fmin(round(share), 100) : load->read_percent;
}

static uint64_t threads_of(const struct reported_job *job, const struct fio_load *load)
{
    if (job->clone_count > 1)
        return job->clone_count;
    return MIN(MAX(job->first->summed_jobs, load->jobs), INT32_MAX);
}

static bool sums_several_jobs(const struct reported_job *job, const struct job_load *found)
{
    const struct fio_entry *entry = job->first;
    const char *last_name = fio_options_text(&entry->options, "name", entry->name);
    return entry->sums_unlike_jobs || !text_equal(last_name, entry->name) ||
           (!job->report->is_text && entry->summed_jobs > found->load.jobs);
}

static bool sets_own_load(const struct fio_entry *entry)
{
    static const char *const names[] = {"rw",      "bs",        "bssplit",    "bsrange",
                                        "iodepth", "rwmixread", "rwmixwrite", NULL};
    for (size_t i = 0; i < entry->options.count; i++)
        if (text_find_word(names, entry->options.items[i].name) >= 0)
            return true;
    return false;
}

/* What a load is called that the lab does not have, or NULL. The caller frees it. */
static char *name_foreign_load(const struct job_load *found, const struct load_point *point)
{
    const struct fio_load *load = &found->load;
    uint64_t random_percent = load->random_percent[fio_load_direction(load)];
    const char *pattern = random_percent > 0 ? "Random" : "Sequential";
    const char *mode = fio_options_text(&found->options, "rw", "read");
    if (load->does[FIO_TRIM])
        return text_format("%s trim%s", pattern, load->does[FIO_WRITE] ? " and write" : "");
    if (load->skips)
        return text_format("fio's %.40s", mode);
    bool is_uniform = !fio_load_is_mixed(load) || load->random_percent[FIO_WRITE] == random_percent;
    if (is_uniform && random_percent % 100 == 0)
        return NULL;
    return text_format("%.20s%% random, %d%% read",
                       fio_options_text(&found->options, "percentage_random", ""),
                       (int)point->read_percent);
}

static json_t *define(const struct fio_options *options)
{
    static const char *const defining[] = {
        "runtime",  "size",    "ramp_time", "direct",    "fsync",     "sync",
        "bssplit",  "bsrange", "rate",      "rate_iops", "fdatasync", "random_distribution",
        "thinktime"};
    json_t *definition = json_pack("{s:s}", "source", "fio");
    for (size_t i = 0; i < COUNT_OF(defining); i++)
        if (fio_options_find(options, defining[i]) != NULL)
            json_set_text(definition, defining[i], fio_options_text(options, defining[i], NULL));
    return definition;
}

static json_t *add_unknown_load(json_t *drive, const struct reported_job *job, const char *cause)
{
    AUTO_FREE char *name = text_format("fio job %s", job->first->name);
    json_t *result = import_named_result(drive, name, &(struct load_point){0},
                                         json_pack("{s:s}", "source", "fio"));
    if (cause != NULL)
        json_add_remark(import_flags(result), "unknown-load", "Its load cannot be told: %s.",
                        cause);
    return result;
}

static json_t *add_result(json_t *drive, const struct reported_job *job,
                          const struct job_load *found, const struct totals *totals)
{
    const struct fio_load *load = &found->load;
    if (found->certainty == LOAD_CONTRADICTED)
        return add_unknown_load(drive, job, NULL);
    if (found->certainty == LOAD_UNKNOWN)
        return add_unknown_load(drive, job, found->doubt.message);
    if (sums_several_jobs(job, found) && sets_own_load(job->first))
        return add_unknown_load(drive, job,
                                "group_reporting has added up jobs that have options of their own");
    if (job->report->is_text && fio_load_is_mixed(load) && totals->sides[FIO_MIXED].iops > 0 &&
        totals->sides[FIO_READ].iops == 0)
        return add_unknown_load(drive, job, "unified_rw_reporting hides its share of reads");
    struct load_point point = {.random = load->random_percent[fio_load_direction(load)] > 0,
                               .read_percent = read_percent_of(job, load, totals),
                               .block_bytes = block_of(load, totals),
                               .depth = MIN(load->depth, INT32_MAX),
                               .threads = threads_of(job, load)};
    AUTO_FREE char *name = name_foreign_load(found, &point);
    if (name != NULL)
        return import_named_result(drive, name, &point, define(&found->options));
    return import_io_result(drive, &point, define(&found->options));
}

static double measured(double figure)
{
    return figure > 0 ? figure : NAN;
}

static void add_metrics(json_t *result, const struct totals *totals)
{
    static const char *const names[] = {"latency_p50_ns", "latency_p99_ns", "latency_p999_ns"};
    const struct fio_side *reads = &totals->sides[FIO_READ], *writes = &totals->sides[FIO_WRITE];
    import_metric(result, "iops", totals->all.iops);
    import_metric(result, "bytes_per_s", totals->all.bytes_per_s);
    if (reads->iops + writes->iops > 0) {
        import_metric(result, "read_bytes", reads->bytes);
        import_metric(result, "write_bytes", writes->bytes);
    }
    import_metric(result, "latency_mean_ns", measured(totals->all.latency_mean_ns));
    import_metric(result, "latency_max_ns", measured(totals->all.latency_max_ns));
    for (size_t i = 0; i < FIO_PERCENTILES; i++)
        import_metric(result, names[i], measured(totals->all.percentiles_ns[i]));
}

/* fio runs the jobs of a group at once; stonewall begins a new group. */
static bool has_neighbours(const struct reported_job *job)
{
    const struct fio_report *report = job->report;
    for (const struct fio_entry *entry = report->entries; entry < report->entries + report->count;
         entry++) {
        bool is_own = entry >= job->first && entry < job->first + job->clone_count;
        if (!is_own && entry->group == job->first->group &&
            text_equal(entry->host, job->first->host))
            return true;
    }
    return false;
}

static bool has_several_hosts(const struct fio_report *report)
{
    for (size_t i = 1; i < report->count; i++)
        if (!text_equal(report->entries[i].host, report->entries[0].host))
            return true;
    return false;
}

static void add_doubts(json_t *flags, const struct reported_job *job, const struct job_load *found)
{
    if (has_neighbours(job))
        json_add_remark(flags, "concurrent-jobs",
                        "Other fio jobs ran at the same time, and may have shared the drive.");
    if (has_several_hosts(job->report))
        json_add_remark(flags, "several-drives",
                        "The report is of several machines. This is the drive of %.80s.",
                        job->first->host);
    if (found->certainty > LOAD_INFERRED)
        return;
    if (found->certainty == LOAD_INFERRED)
        json_add_remark(flags, "inferred-load",
                        "Its load is the only one that fits its figures: %s.",
                        found->doubt.message);
    if (sums_several_jobs(job, found))
        json_add_remark(flags, "merged-jobs",
                        "group_reporting has added up several jobs, which may have differed or "
                        "used several drives.");
    if (fio_engine_is_driveless(&found->options))
        json_add_remark(flags, "no-drive", "fio's engine %s does not read or write a drive.",
                        fio_options_text(&found->options, "ioengine", ""));
    if (job->report->is_text)
        json_add_remark(flags, "unstated-options",
                        "fio's text does not say whether it ran with direct=1, so the page cache "
                        "may be part of this figure.");
    else if (!found->load.is_direct)
        json_add_remark(flags, "page-cache",
                        "fio ran without direct=1, so the page cache is part of this figure.");
}

static void add_job(json_t *drive, const struct reported_job *job)
{
    AUTO_JOB_LOAD struct job_load found = {0};
    job_load_find(job, &found);
    struct totals totals = sum_job(job, &found);
    json_t *result = add_result(drive, job, &found, &totals);
    import_detail(result, "fio_job", job->first->name);
    if (job->first->host[0] != '\0')
        import_detail(result, "fio_host", job->first->host);
    if (totals.error != 0) {
        import_fail(result, "fio ended this job with error %.0f", totals.error);
    } else if (totals.all.iops == 0) {
        json_set_text(result, "skipped", "this fio job made no requests");
    } else if (found.certainty == LOAD_CONTRADICTED) {
        import_fail(result,
                    "these figures are not of the job's load, as when group_reporting has merged "
                    "jobs or a later global section changed it: %s",
                    found.doubt.message);
    } else {
        add_metrics(result, &totals);
        add_doubts(import_flags(result), job, &found);
    }
}

static bool is_clone(const struct fio_entry *first, const struct fio_entry *other)
{
    if (!text_equal(first->name, other->name) || !text_equal(first->host, other->host) ||
        first->group != other->group || first->options.count != other->options.count)
        return false;
    for (size_t i = 0; i < first->options.count; i++) {
        const struct fio_option *own = &first->options.items[i], *its = &other->options.items[i];
        if (!text_equal(own->name, its->name) || !text_equal(own->value, its->value))
            return false;
    }
    return true;
}

bool fio_report_import(const struct fio_report *report, const struct import_options *options,
                       struct import *import, struct error *error)
{
    json_t *drive = import_drive(import, options->model, "", 0, error);
    if (drive == NULL)
        return false;
    for (size_t at = 0; at < report->count;) {
        struct reported_job job = {report, &report->entries[at], 1};
        while (at + job.clone_count < report->count &&
               is_clone(job.first, job.first + job.clone_count))
            job.clone_count++;
        add_job(drive, &job);
        at += job.clone_count;
    }
    return true;
}

void fio_entry_free(struct fio_entry *entry)
{
    free(entry->name);
    free(entry->host);
    fio_options_free(&entry->options);
}

void fio_report_free(struct fio_report *report)
{
    for (size_t i = 0; i < report->count; i++)
        fio_entry_free(&report->entries[i]);
    free(report->entries);
    fio_options_free(&report->globals);
}
