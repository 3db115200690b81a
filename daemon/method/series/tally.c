#include "daemon/method/series/tally.h"

#include <math.h>
#include <sys/param.h>

#include "proto/damage.h"
#include "proto/units.h"

/* A mixed load writes only about its share, and falling short would cost another cycle. */
static const double MIXED_LOAD_MARGIN = 1.02;
enum { MOST_KERNEL_MESSAGES = 40 };

static uint64_t find_damaged_bytes(const struct step_report *report)
{
    const json_t *json = json_object_get(report->facts, "damage");
    struct error ignored;
    AUTO_FREE struct damage *damage = json != NULL ? damage_from_json(json, &ignored) : NULL;
    if (damage != NULL)
        return damage_total_bytes(damage);
    return json_get_count(report->facts, "wrong_reads") * DAMAGE_PAGE_BYTES;
}

static void add_steps(struct cycle *cycle, const struct tallied_job *job)
{
    for (const struct step_record *step = job->steps; step < job->steps + job->step_count; step++) {
        cycle->written_bytes += step->report.write_bytes;
        if (step->step.kind != STEP_IDLE)
            cycle->worked_ns += step->report.elapsed_ns;
        if (!job->is_spoiled && job->end != CYCLE_UNPLUGGED)
            cycle->damaged_bytes += find_damaged_bytes(&step->report);
        if (job->end == CYCLE_DONE && step->step.measured) {
            cycle->load_bytes += step->report.write_bytes;
            cycle->load_ns += step->report.elapsed_ns;
        }
    }
}

static void count_error(struct cycle *cycle, uint64_t written_bytes)
{
    if (cycle->errors++ == 0)
        cycle->first_error_bytes = written_bytes;
}

static void add_health(struct cycle *cycle, const json_t *values)
{
    double wear_percent = json_get_number(values, cycle_health_names[CYCLE_WEAR_PERCENT]);
    if (!isnan(wear_percent) && wear_percent != cycle->health[CYCLE_WEAR_PERCENT])
        cycle->wear_since_bytes = cycle->written_bytes;
    for (int which = 0; which < CYCLE_HEALTH_VALUES; which++) {
        double value = json_get_number(values, cycle_health_names[which]);
        if (!isnan(value))
            cycle->health[which] = value;
    }
}

static json_t *describe_trouble(const struct tallied_job *job)
{
    json_t *messages = json_array();
    for (size_t i = 0; i < job->step_count; i++)
        json_array_extend(messages, json_object_get(job->steps[i].report.facts, "kernel_messages"));
    while (json_array_size(messages) > MOST_KERNEL_MESSAGES)
        json_array_remove(messages, 0);
    return json_pack("{s:o, s:o}", "cause", json_text(job->cause), "kernel_messages", messages);
}

struct cycle tally_job(const struct cycle *previous, const struct tallied_job *job)
{
    struct cycle cycle = cycle_follow(previous, job->end, job->ended_ms);
    cycle.cycles += job->end == CYCLE_DONE;
    /* Only now is it known that the failure was not that of a cable being pulled. */
    if (previous->end == CYCLE_FAILED && job->fault_stands && job->end != CYCLE_UNPLUGGED)
        count_error(&cycle, previous->written_bytes);
    add_steps(&cycle, job);
    if (cycle.damaged_bytes > 0)
        count_error(&cycle, cycle.written_bytes);
    add_health(&cycle, job->health);
    if (job->cause != NULL)
        cycle.trouble = describe_trouble(job);
    return cycle;
}

static void shorten_pages(struct step *step, uint64_t left_bytes)
{
    struct step_pages *pages = &step->pages;
    pages->volume_bytes = roundup(left_bytes, DAMAGE_PAGE_BYTES);
    step->length_bytes = MIN(step->length_bytes, pages->volume_bytes);
    pages->spacing = MIN(pages->spacing, howmany(step->length_bytes, pages->block_bytes));
}

void tally_shorten_step(struct step *step, uint64_t cycle_bytes, uint64_t left_bytes)
{
    left_bytes = MAX(left_bytes, MIB);
    if (left_bytes >= cycle_bytes)
        return;
    if (step->kind == STEP_LOAD) {
        double share = MIXED_LOAD_MARGIN * (double)left_bytes / (double)cycle_bytes;
        uint64_t limit_bytes = (uint64_t)(share * (double)step->load.limit_bytes);
        step->load.limit_bytes = roundup(limit_bytes, step->load.block_bytes);
    } else if (step_pages(step) != NULL && step->pages.volume_bytes > 0) {
        shorten_pages(step, left_bytes);
    }
}
