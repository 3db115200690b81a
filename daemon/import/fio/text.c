/* fio's normal output, of versions 2 and 3. A line for each job names its load, and a block for
 * each job or group then gives the figures. */
#include <ctype.h>
#include <math.h>
#include <string.h>

#include "daemon/import/fio/report.h"
#include "daemon/import/formats.h"
#include "daemon/import/patterns.h"
#include "proto/text.h"

#define NUMBER "([0-9]{1,15}\\.?[0-9]{0,9})"
#define AMOUNT NUMBER " ?([kmgtp]?i?b)"

enum line_kind { JOB, BLOCK, SIDE, OLD_SIDE, LATENCY, PERCENTILES, ISSUED, LINE_KINDS };

static const char *const expressions[LINE_KINDS] = {
    [JOB] = "^(.+): \\(g=([0-9]{1,6})\\): rw=([a-z]+), bs=(.+), ioengine=([^,]+), iodepth=([0-9]+)",
    [BLOCK] = "^(.+): \\(groupid=([0-9]{1,6}), jobs=([0-9]{1,6})\\): err= ?([0-9]{1,6})"
              "(.*pid=([0-9]{1,9}))?",
    [SIDE] = "^(read|write|trim|mixed) ?: IOPS=" NUMBER "([km]?), BW=" AMOUNT "/s \\(" AMOUNT
             "/s\\)\\(" AMOUNT "/" NUMBER "msec\\)",
    [OLD_SIDE] = "^(read|write|trim|mixed) ?: io=" AMOUNT ", bw=" AMOUNT "/s, iops=" NUMBER
                 " ?([km]?) ?, runt= *" NUMBER "msec",
    [LATENCY] =
        "^lat \\((n|u|m)sec\\): min= *[0-9.km]+ *, max= *" NUMBER "([km]?) *, avg= *" NUMBER,
    [PERCENTILES] = "^(c|s)?lat percentiles \\((n|u|m)sec\\)",
    [ISSUED] = "^issued[ a-z/]*: total=r?=?" NUMBER "[,/]w?=?" NUMBER "[,/]d?=?" NUMBER,
};

/* Figures that fio gives twice, once with more digits, must agree this well. */
static const double ROUNDING = 0.01;

struct reader {
    regex_t patterns[LINE_KINDS];
    struct fio_report report;
    struct fio_report announced; /* the jobs of this run, without figures */
    bool has_figures;            /* since the last job was announced */
    int64_t first_group;         /* so that groups of runs that follow one another stay apart */
    struct fio_entry *entry;
    struct fio_side *side;
    double percentile_scale; /* 0 outside the percentiles that count */
};

static void reader_free(struct reader *reader)
{
    for (size_t i = 0; i < LINE_KINDS; i++)
        regfree(&reader->patterns[i]);
    fio_report_free(&reader->report);
    fio_report_free(&reader->announced);
}

bool fio_text_fits(const char *text)
{
    return strstr(text, ": (groupid=") != NULL || strstr(text, "): rw=") != NULL;
}

static double power_of(int letter, double base)
{
    static const char letters[] = "kmgtp";
    const char *place = letter != 0 ? strchr(letters, letter) : NULL;
    return place != NULL ? pow(base, (double)(place - letters + 1)) : 1;
}

static double count_at(const struct match *match, int part)
{
    return match_number(match, part, 0) * power_of(match_letter(match, part + 1), 1000);
}

/* Version 3 tells MB from MiB. Version 2 writes MB for both, and means MiB. */
static double bytes_at(const struct match *match, int part, bool is_old)
{
    AUTO_FREE char *unit = match_text(match, part + 1);
    bool is_binary = is_old || strchr(unit, 'i') != NULL;
    return match_number(match, part, 0) *
           power_of(match_letter(match, part + 1), is_binary ? 1024 : 1000);
}

static double time_scale(int letter)
{
    if (letter == 'n')
        return 1;
    return letter == 'u' ? 1e3 : 1e6;
}

static double refine(double rough, double fine)
{
    return fabs(fine - rough) <= ROUNDING * rough + 1 ? fine : rough;
}

/* "(R) 4096B-4096B, (W) 16.0KiB-16.0KiB, (T) ..." or "4K-4K/16K-16K/...", as a bsrange. */
static char *restate_blocks(const char *text)
{
    AUTO_BUFFER struct buffer range = {0};
    for (int count = 0; (text = strpbrk(text, "0123456789")) != NULL; count++) {
        char *unit = NULL;
        double bytes = strtod(text, &unit);
        bool is_decimal = unit[0] != '\0' && unit[1] == 'B';
        bytes *= power_of(tolower((unsigned char)unit[0]), is_decimal ? 1000 : 1024);
        if (count > 0)
            buffer_add_char(&range, count % 2 == 1 ? '-' : ',');
        buffer_format(&range, "%.0f", bytes);
        text = unit;
    }
    return buffer_take(&range);
}

static void add_option(struct fio_entry *job, const char *name, const struct match *match, int part)
{
    AUTO_FREE char *value = match_text(match, part);
    fio_options_add(&job->options, name, value, 0);
}

static void announce_job(struct reader *reader, const struct match *match)
{
    enum { NAME = 1, GROUP, MODE, BLOCKS, ENGINE, DEPTH };
    if (reader->has_figures) {
        fio_report_free(&reader->announced);
        reader->announced = (struct fio_report){0};
        reader->first_group = reader->entry->group + 1;
        reader->has_figures = false;
    }
    struct fio_entry *job = ARRAY_APPEND(reader->announced.entries, reader->announced.count);
    job->name = match_text(match, NAME);
    job->group = reader->first_group + (int64_t)match_number(match, GROUP, 0);
    AUTO_FREE char *written = match_text(match, BLOCKS);
    AUTO_FREE char *blocks = restate_blocks(written);
    add_option(job, "rw", match, MODE);
    fio_options_add(&job->options, "bsrange", blocks, 0);
    add_option(job, "ioengine", match, ENGINE);
    add_option(job, "iodepth", match, DEPTH);
}

static bool has_same_options(const struct fio_entry *one, const struct fio_entry *other)
{
    for (size_t i = 0; i < one->options.count; i++)
        if (!text_equal(one->options.items[i].value, other->options.items[i].value))
            return false;
    return true;
}

/* A client puts its host before the line of a job, and a paste may put markup there. */
static bool is_named_alike(const char *announced, const char *name)
{
    size_t length = strlen(announced);
    if (length <= strlen(name))
        return text_equal(announced, name);
    const char *end = announced + length - strlen(name);
    return text_equal(end, name) && strchr(" >]", end[-1]) != NULL;
}

static void find_options(const struct reader *reader, struct fio_entry *entry)
{
    const struct fio_entry *found = NULL;
    for (size_t i = 0; i < reader->announced.count; i++) {
        const struct fio_entry *job = &reader->announced.entries[i];
        bool is_part = entry->summed_jobs > 1 || is_named_alike(job->name, entry->name);
        if (job->group != entry->group || !is_part)
            continue;
        entry->sums_unlike_jobs |= found != NULL && !has_same_options(found, job);
        found = job;
    }
    if (found != NULL)
        fio_options_extend(&entry->options, &found->options, found->options.count);
}

/* --status-interval repeats a job's block, with the totals so far. */
static struct fio_entry *find_earlier(struct reader *reader, const struct fio_entry *entry)
{
    for (size_t i = 0; entry->process != 0 && i < reader->report.count; i++) {
        struct fio_entry *earlier = &reader->report.entries[i];
        if (earlier->process == entry->process && earlier->group == entry->group &&
            text_equal(earlier->name, entry->name))
            return earlier;
    }
    return NULL;
}

static void begin_block(struct reader *reader, const struct match *match)
{
    enum { NAME = 1, GROUP, JOBS, ERROR, PROCESS = 6 };
    struct fio_entry entry = {.name = match_text(match, NAME),
                              .host = memory_copy_text(""),
                              .group = reader->first_group + (int64_t)match_number(match, GROUP, 0),
                              .process = (int64_t)match_number(match, PROCESS, 0),
                              .error = match_number(match, ERROR, 0),
                              .summed_jobs = (uint64_t)match_number(match, JOBS, 1)};
    find_options(reader, &entry);
    reader->entry = find_earlier(reader, &entry);
    if (reader->entry != NULL)
        fio_entry_free(reader->entry);
    else
        reader->entry = ARRAY_APPEND(reader->report.entries, reader->report.count);
    *reader->entry = entry;
    reader->has_figures = true;
    reader->side = NULL;
}

static void begin_side(struct reader *reader, const struct match *match, struct fio_side side)
{
    static const char letters[] = "rwtm";
    if (reader->entry == NULL)
        return;
    side.bytes_per_s = refine(side.bytes_per_s, side.bytes / side.runtime_ms * 1000);
    /* Under one request a second is shown as none. */
    if (side.iops == 0 && side.bytes > 0)
        side.iops = NAN;
    reader->side = &reader->entry->sides[strchr(letters, match_letter(match, 1)) - letters];
    *reader->side = side;
    reader->percentile_scale = 0;
}

static void read_side(struct reader *reader, const struct match *match)
{
    enum { IOPS = 2, SPEED = 4, BYTES = 8, RUNTIME = 10 };
    begin_side(reader, match,
               (struct fio_side){.iops = count_at(match, IOPS),
                                 .bytes_per_s = bytes_at(match, SPEED, false),
                                 .bytes = bytes_at(match, BYTES, false),
                                 .runtime_ms = match_number(match, RUNTIME, 0)});
}

static void read_old_side(struct reader *reader, const struct match *match)
{
    enum { BYTES = 2, SPEED = 4, IOPS = 6, RUNTIME = 8 };
    begin_side(reader, match,
               (struct fio_side){.iops = count_at(match, IOPS),
                                 .bytes_per_s = bytes_at(match, SPEED, true),
                                 .bytes = bytes_at(match, BYTES, true),
                                 .runtime_ms = match_number(match, RUNTIME, 0)});
}

static void read_latency(struct reader *reader, const struct match *match)
{
    enum { UNIT = 1, MOST, MEAN = 4 };
    if (reader->side == NULL)
        return;
    double scale = time_scale(match_letter(match, UNIT));
    reader->side->latency_max_ns = scale * count_at(match, MOST);
    reader->side->latency_mean_ns = scale * match_number(match, MEAN, 0);
}

static void begin_percentiles(struct reader *reader, const struct match *match)
{
    bool is_of_submission = match_letter(match, 1) == 's';
    reader->percentile_scale = is_of_submission ? 0 : time_scale(match_letter(match, 2));
}

/* The counts have all their digits, where IOPS have three. */
static void read_issued(struct reader *reader, const struct match *match)
{
    for (int direction = 0; reader->entry != NULL && direction < FIO_DIRECTIONS; direction++) {
        struct fio_side *side = &reader->entry->sides[direction];
        double iops = match_number(match, 1 + direction, 0) / side->runtime_ms * 1000;
        if (side->bytes > 0 && isfinite(iops))
            side->iops = isnan(side->iops) ? iops : refine(side->iops, iops);
    }
}

/* "| 99.00th=[  192], 99.50th=[  363]," */
static void read_percentiles(struct reader *reader, const char *line)
{
    if (reader->side == NULL || reader->percentile_scale == 0)
        return;
    for (const char *at = line; at != NULL; at = strchr(at + 1, ',')) {
        char *end = NULL;
        double percent = strtod(at + 1, &end);
        for (size_t i = 0; i < FIO_PERCENTILES && text_starts_with(end, "th=["); i++)
            if (percent == fio_percentiles[i])
                reader->side->percentiles_ns[i] =
                    reader->percentile_scale * strtod(end + strlen("th=["), NULL);
    }
}

static bool looks_like_figures(const char *line)
{
    bool is_empty_sum = strstr(line, "IOPS=0, BW=0 ") != NULL;
    return strcasestr(line, "iops=") != NULL && strcasestr(line, "bw=") != NULL && !is_empty_sum;
}

static bool read_line(struct reader *reader, const char *line, struct error *error)
{
    static void (*const handlers[LINE_KINDS])(struct reader *, const struct match *) = {
        [JOB] = announce_job,       [BLOCK] = begin_block,    [SIDE] = read_side,
        [OLD_SIDE] = read_old_side, [LATENCY] = read_latency, [PERCENTILES] = begin_percentiles,
        [ISSUED] = read_issued};
    if (reader->report.count > FIO_MAX_JOBS || reader->announced.count > FIO_MAX_JOBS)
        return error_set(error, ERROR_INVALID, "a report may hold %d jobs", FIO_MAX_JOBS);
    if (looks_like_figures(line) && !reader->has_figures)
        return error_set(error, ERROR_INVALID,
                         "the line with \"groupid\" that names the job is missing above this one");
    if (line[0] == '|')
        read_percentiles(reader, line);
    for (size_t kind = 0; kind < LINE_KINDS; kind++) {
        struct match match;
        if (pattern_find(&reader->patterns[kind], line, &match)) {
            handlers[kind](reader, &match);
            return true;
        }
    }
    if (looks_like_figures(line) || strstr(line, "(groupid=") != NULL)
        return error_set(error, ERROR_INVALID,
                         "these figures are not as fio writes them in bytes: import its JSON");
    return true;
}

bool fio_text_read(const char *text, const struct import_options *options, struct import *import,
                   struct error *error)
{
    import->format = "fio-text";
    CLEANUP(reader_free) struct reader reader = {.report.is_text = true};
    for (size_t i = 0; i < LINE_KINDS; i++)
        pattern_compile(&reader.patterns[i], expressions[i]);
    AUTO_FREE char *copy = memory_copy_text(text);
    int line = 1;
    for (char *rest = copy; rest != NULL; line++) {
        char *content = strsep(&rest, "\n");
        content += strspn(content, " \t>");
        if (!read_line(&reader, text_trim(content), error))
            return error_at_line(error, line, "%s", error->message);
    }
    if (!reader.has_figures)
        return error_set(error, ERROR_INVALID, "fio's output ends before the figures of its jobs");
    return fio_report_import(&reader.report, options, import, error);
}
