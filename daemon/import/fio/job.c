#include "daemon/import/fio/job.h"

#include <math.h>
#include <string.h>
#include <sys/param.h>

#include "daemon/import/build.h"
#include "proto/text.h"

enum { MAX_SECTIONS = 64, DEEPEST_LEVEL = 64 };

static double count_requests(const struct fio_side *side)
{
    return side->iops * fmax(side->runtime_ms, 1) / 1000;
}

void fio_side_add(struct fio_side *sum, const struct fio_side *more)
{
    if (!(more->iops > 0))
        return;
    if (!(sum->iops > 0)) {
        *sum = *more;
        return;
    }
    double own = count_requests(sum), other = count_requests(more);
    bool is_timed = sum->latency_mean_ns > 0 && more->latency_mean_ns > 0;
    double latency_sum_ns = own * sum->latency_mean_ns + other * more->latency_mean_ns;
    sum->latency_mean_ns = is_timed ? latency_sum_ns / (own + other) : 0;
    sum->latency_max_ns = fmax(sum->latency_max_ns, more->latency_max_ns);
    sum->iops += more->iops;
    sum->bytes_per_s += more->bytes_per_s;
    sum->bytes += more->bytes;
    sum->runtime_ms = 1000 * (own + other) / sum->iops;
    memset(sum->percentiles_ns, 0, sizeof sum->percentiles_ns);
}

struct fio_side job_sum_side(const struct reported_job *job, int side)
{
    struct fio_side sum = {0};
    for (size_t i = 0; i < job->clone_count; i++)
        fio_side_add(&sum, &job->first[i].sides[side]);
    return sum;
}

bool job_reads_to_verify(const struct job_load *found)
{
    bool verifies = fio_options_is_on(&found->options, "verify") ||
                    fio_options_find(&found->options, "verify_pattern") != NULL;
    return verifies && !found->load.does[FIO_READ];
}

static bool check_side(const struct reported_job *job, const struct job_load *found, int direction,
                       struct error *doubt)
{
    const struct fio_load *load = &found->load;
    struct fio_side side = job_sum_side(job, direction);
    /* The text leaves out `verify`, which only a group of one job cannot be mistaken for. */
    bool may_verify =
        job_reads_to_verify(found) ||
        (job->report->is_text && job->first->summed_jobs == 1 && load->does[FIO_WRITE]);
    if (side.iops == 0 || (direction == FIO_READ && !load->does[FIO_READ] && may_verify))
        return true;
    if (direction != FIO_MIXED && !load->does[direction])
        return error_set(doubt, ERROR_INVALID, "it has %ss, which its options do not make",
                         fio_side_names[direction]);
    uint64_t least_bytes = UINT64_MAX, most_bytes = 0;
    for (int i = 0; i < FIO_DIRECTIONS; i++) {
        if (i == direction || (direction == FIO_MIXED && load->does[i])) {
            least_bytes = MIN(least_bytes, load->blocks[i].least_bytes);
            most_bytes = MAX(most_bytes, load->blocks[i].most_bytes);
        }
    }
    /* Old versions and the text round each job's IOPS to a whole number. */
    double step = side.iops == floor(side.iops) ? (double)job->clone_count : 0;
    if (import_figures_agree(side.iops, step, side.bytes_per_s, least_bytes, most_bytes))
        return true;
    return error_set(doubt, ERROR_INVALID,
                     "its speed and IOPS make requests of %s, where its options say %s",
                     units_format_size(side.bytes_per_s / side.iops, UNITS_BINARY).text,
                     units_format_size((double)most_bytes, UNITS_BINARY).text);
}

static bool check_figures(const struct reported_job *job, const struct job_load *found,
                          struct error *doubt)
{
    for (int side = 0; side < FIO_SIDES; side++)
        if (!check_side(job, found, side, doubt))
            return false;
    if (job->first->usual_depth > found->load.depth)
        return error_set(doubt, ERROR_INVALID, "it ran deeper than the depth %d of its options",
                         (int)found->load.depth);
    return true;
}

static void read_under(const struct reported_job *job, size_t global_count, struct job_load *found)
{
    fio_options_extend(&found->options, &job->report->globals, global_count);
    fio_options_extend(&found->options, &job->first->options, job->first->options.count);
    if (found->options.count == 0) {
        found->certainty = LOAD_UNKNOWN;
        error_write(&found->doubt, ERROR_INVALID, "the report does not give this job's options");
    } else if (!fio_load_read(&found->options, &found->load, &found->doubt)) {
        found->certainty = LOAD_UNKNOWN;
    } else if (!check_figures(job, found, &found->doubt)) {
        found->certainty = LOAD_CONTRADICTED;
    }
}

/* A section is taken to end before an option that it has set already. */
static size_t find_section_ends(const struct fio_options *globals, size_t ends[static MAX_SECTIONS])
{
    size_t count = 0;
    struct fio_options section = {globals->items, 0};
    for (size_t i = 0; i < globals->count && count + 1 < MAX_SECTIONS; i++) {
        if (fio_options_find(&section, globals->items[i].name) != NULL) {
            ends[count++] = i;
            section = (struct fio_options){&globals->items[i], 0};
        }
        section.count++;
    }
    ends[count++] = globals->count;
    return count;
}

static bool is_same_load(const struct fio_load *one, const struct fio_load *other)
{
    enum fio_direction direction = fio_load_direction(one);
    return one->read_percent == other->read_percent && one->depth == other->depth &&
           one->jobs == other->jobs && one->is_direct == other->is_direct &&
           one->random_percent[direction] == other->random_percent[direction] &&
           one->blocks[direction].most_bytes == other->blocks[direction].most_bytes;
}

static bool reaches_depth(const struct reported_job *job, const struct fio_load *load)
{
    uint64_t usual = job->first->usual_depth;
    return usual == 0 || usual == DEEPEST_LEVEL || load->depth < 2 * usual;
}

static void replace_load(struct job_load *found, struct job_load *other)
{
    job_load_free(found);
    *found = *other;
    other->options = (struct fio_options){0};
}

/* A job ran under the global sections above it, and the report does not say which those were. */
static void choose_sections(const struct reported_job *job, const size_t *ends, size_t count,
                            struct job_load *found)
{
    bool all_agree = true, has_fit = false, is_ambiguous = false;
    struct fio_load under_all = found->load;
    for (size_t i = count; i > 0; i--) {
        AUTO_JOB_LOAD struct job_load other = {0};
        read_under(job, ends[i - 1], &other);
        all_agree = all_agree && is_same_load(&other.load, &under_all);
        if (other.certainty != LOAD_STATED || !reaches_depth(job, &other.load))
            continue;
        if (has_fit)
            is_ambiguous = is_ambiguous || !is_same_load(&other.load, &found->load);
        else
            replace_load(found, &other);
        has_fit = true;
    }
    if (all_agree)
        return;
    found->certainty = has_fit && !is_ambiguous ? LOAD_INFERRED : LOAD_UNKNOWN;
    error_write(&found->doubt, ERROR_INVALID,
                "the job file had several global sections, and fio's report does not say which "
                "held for this job");
}

void job_load_find(const struct reported_job *job, struct job_load *found)
{
    const struct fio_report *report = job->report;
    read_under(job, report->globals.count, found);
    size_t ends[MAX_SECTIONS];
    size_t count = find_section_ends(&report->globals, ends);
    bool is_last = job->first + job->clone_count == report->entries + report->count;
    if (count > 1 && !(is_last && found->certainty == LOAD_STATED))
        choose_sections(job, ends, count, found);
}

void job_load_free(struct job_load *found)
{
    fio_options_free(&found->options);
}
