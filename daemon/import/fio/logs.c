/* fio's logs as a series. Each job writes its own, and the drive did the sum of them. */
#include <math.h>
#include <string.h>
#include <sys/param.h>

#include "daemon/fio/log_name.h"
#include "daemon/import/fio/log.h"
#include "daemon/import/formats.h"
#include "daemon/import/plain_text.h"
#include "proto/text.h"

/* Times above this count from 1970, as with log_unix_epoch. */
static const double EPOCH_S = 1e9;
/* Requests are gathered into about so many samples, of at least so many requests. */
static const double GATHERED_SAMPLES = 2000, GATHERED_REQUESTS = 8, SHORTEST_SAMPLE_S = 0.01;

struct run_logs {
    struct job_logs logs;
    enum fio_log_kind kind;
    size_t file_count, shared_files; /* the latter hold several jobs */
    long last_job;
    struct history *histories; /* one for each log */
};

static void run_logs_free(struct run_logs *run)
{
    for (size_t i = 0; run->histories != NULL && i < run->logs.count; i++)
        history_free(&run->histories[i]);
    free(run->histories);
    job_logs_free(&run->logs);
}

static bool add_log(struct run_logs *run, const struct grid *grid, const char *name,
                    struct error *error)
{
    size_t before = run->logs.count;
    if (!job_logs_read(grid, &run->logs, error))
        return false;
    run->file_count++;
    run->shared_files += run->logs.count > before + 1;
    run->last_job = MAX(run->last_job, fio_log_name_read(name).job);
    return true;
}

static void flag_missing_jobs(const struct run_logs *run, uint64_t told_jobs, json_t *flags)
{
    size_t given = MAX(run->file_count, run->logs.count);
    uint64_t known_jobs = told_jobs != 0 ? told_jobs : (uint64_t)run->last_job;
    if (known_jobs > given)
        json_add_remark(flags, "missing-jobs",
                        "It has the logs of %zu of at least %llu fio jobs, so it shows only their "
                        "part of the drive's speed. Import all the logs together.",
                        given, (unsigned long long)known_jobs);
    else if (told_jobs == 0 && given == 1)
        json_add_remark(
            flags, "lone-log",
            "This is the log of one fio job. If others ran beside it, it shows only its "
            "part of the drive's speed. Import all logs together, or give jobs as 1.");
    if (told_jobs == 0 && run->shared_files > 0)
        json_add_remark(
            flags, "joined-jobs",
            "The log's time starts again, as with per_job_logs=0, so it was read as %zu "
            "jobs that ran at once.",
            run->logs.count);
}

static bool choose_scale(const struct run_logs *run, const struct import_options *options,
                         json_t *result, uint64_t *block_bytes, double *scale, struct error *error)
{
    const struct job_log *first = &run->logs.items[0];
    const struct known_unit *unit = NULL;
    if (!series_told_unit(options, &unit, error))
        return false;
    bool lists_requests = job_log_lists_requests(first);
    if (unit == NULL && run->kind == FIO_LOG_NONE && !lists_requests)
        json_add_remark(import_flags(result), "assumed-unit",
                        "The file's name does not say _bw or _iops, so its values were read as "
                        "KiB/s.");
    if (first->rows[0].block_bytes != 0 && !lists_requests)
        json_add_remark(
            import_flags(result), "assumed-averages",
            "Its rows name a block size, as those of single requests do, but are so far "
            "apart that they were read as an old fio's averages.");
    if (unit == NULL)
        unit = unit_find(run->kind == FIO_LOG_IOPS ? "IOPS" : "KiB/s");
    *block_bytes = series_choose_block(options, unit, first->rows[0].block_bytes, result);
    *scale = unit->scale * (unit->quantity == QUANTITY_IOPS ? (double)*block_bytes : 1);
    return true;
}

static double find_origin_s(const struct job_logs *logs)
{
    double origin_s = INFINITY;
    for (size_t i = 0; i < logs->count; i++) {
        const struct job_log *log = &logs->items[i];
        if (log->rows[0].at_s < EPOCH_S)
            return 0;
        double lead_s = job_log_lists_requests(log) ? 0 : job_log_window_s(log, 0);
        origin_s = fmin(origin_s, log->rows[0].at_s - lead_s);
    }
    return origin_s;
}

static double choose_step_s(const struct run_logs *run, double origin_s)
{
    double step_s = SHORTEST_SAMPLE_S;
    for (size_t i = 0; i < run->logs.count; i++) {
        const struct job_log *log = &run->logs.items[i];
        double length_s = history_end(&run->histories[i]).at_s;
        double samples = fmin(GATHERED_SAMPLES, ceil((double)log->count / GATHERED_REQUESTS));
        bool gathers = job_log_lists_requests(log);
        step_s = fmax(step_s, gathers ? length_s / samples : job_log_window_s(log, origin_s));
    }
    return step_s;
}

static bool make_series(struct run_logs *run, const struct import_options *options,
                        struct import *import, struct error *error)
{
    json_t *result = series_begin(options, import, error);
    if (result == NULL)
        return false;
    if (run->logs.count == 0)
        return error_set(error, ERROR_INVALID, "the log has only reads or trims, and no writes");
    if (run->logs.count == 1 && run->logs.items[0].count < 2)
        return error_set(error, ERROR_INVALID, "a series needs at least two rows of writes");
    uint64_t block_bytes = 0;
    double scale = 1;
    if (!choose_scale(run, options, result, &block_bytes, &scale, error))
        return false;
    double origin_s = find_origin_s(&run->logs);
    run->histories = memory_new(run->logs.count, sizeof *run->histories);
    for (size_t i = 0; i < run->logs.count; i++)
        if (!job_log_follow(&run->logs.items[i], origin_s, scale, &run->histories[i], error))
            return false;
    flag_missing_jobs(run, options->jobs, import_flags(result));
    if (run->logs.count == 1 && !job_log_lists_requests(&run->logs.items[0]))
        return series_finish(&run->histories[0], block_bytes, options, result, import, error);
    if (run->logs.count > 1)
        import_note(import, "The logs of %zu jobs were added up.", run->logs.count);
    AUTO_HISTORY struct history sum = {0};
    history_add_up(run->histories, run->logs.count, choose_step_s(run, origin_s), &sum);
    return series_finish(&sum, block_bytes, options, result, import, error);
}

bool fio_log_read(const struct grid *grid, const struct import_options *options,
                  struct import *import, struct error *error)
{
    const char *name = options->file_name != NULL ? options->file_name : "";
    if (options->time_column != NULL || options->speed_column != NULL)
        return series_table_read(grid, options, import, error);
    import->format = "fio-log";
    CLEANUP(run_logs_free) struct run_logs run = {.kind = fio_log_name_read(name).kind};
    if (run.kind == FIO_LOG_LATENCY)
        return error_set(error, ERROR_INVALID,
                         "by its name this is a latency log: import the _bw or _iops log");
    if (!add_log(&run, grid, name, error))
        return false;
    return make_series(&run, options, import, error);
}

static bool add_file(struct run_logs *run, const struct unpacked_file *file,
                     const struct import_options *options, struct import *import,
                     struct error *error)
{
    AUTO_BUFFER struct buffer text = {0};
    if (!plain_text_read(file->content.data, file->content.size, options->encoding, &text, error))
        return false;
    AUTO_GRID struct grid grid = {0};
    if (!grid_parse(text.data, text.data[strcspn(text.data, ",;\t")], NULL, &grid, error))
        return false;
    if (!fio_log_fits(&grid))
        return error_set(error, ERROR_INVALID, "this is empty, or not a fio log");
    size_t before = run->logs.count;
    if (!add_log(run, &grid, file->name, error))
        return false;
    if (run->logs.count == before)
        import_note(import, "%.200s has no writes.", file->name);
    return true;
}

/* fio numbers the jobs of a run, whatever their logs are called. */
static bool check_one_run(const struct unpacked *files, size_t place, struct error *error)
{
    const char *name = files->files[place].name;
    struct fio_log_name own = fio_log_name_read(name);
    for (size_t i = 0; i < place; i++) {
        struct fio_log_name other = fio_log_name_read(files->files[i].name);
        if (other.kind == own.kind && other.job == own.job)
            return error_set(error, ERROR_INVALID,
                             "%.200s and %.200s have the same job's number, so they are of two "
                             "runs: import each run's logs apart",
                             files->files[i].name, name);
    }
    return true;
}

bool fio_logs_read(const struct unpacked *files, const struct import_options *options,
                   struct import *import, struct error *error)
{
    CLEANUP(run_logs_free) struct run_logs run = {0};
    for (size_t i = 0; i < files->count; i++)
        run.kind = MAX(run.kind, fio_log_name_read(files->files[i].name).kind);
    if (run.kind < FIO_LOG_IOPS)
        return error_set(error, ERROR_INVALID,
                         "an archive must hold one file, or the _bw or _iops logs of one fio run: "
                         "unpack these %zu files, and import each",
                         files->count);
    import->format = "fio-log";
    for (size_t i = 0; i < files->count; i++) {
        const struct unpacked_file *file = &files->files[i];
        if (fio_log_name_read(file->name).kind != run.kind) {
            import_note(import, "%.200s was left out.", file->name);
            continue;
        }
        if (!check_one_run(files, i, error))
            return false;
        if (!add_file(&run, file, options, import, error))
            return error_prefix(error, "%.200s", file->name);
    }
    return make_series(&run, options, import, error);
}
