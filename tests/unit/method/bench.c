#include "tests/unit/method/bench.h"

#include <math.h>
#include <string.h>

#include "proto/text.h"

struct plan_inputs usual_inputs(void)
{
    return (struct plan_inputs){{TARGET_REAL, 100 * GIB, 512, true, true, "ext4"},
                                {1, true, 15 * NS_PER_MINUTE}};
}

json_t *plan_text(const char *suite, const struct plan_inputs *inputs)
{
    struct error error;
    AUTO_SUITE struct suite *parsed = suite_parse(suite, strlen(suite), &error);
    assert_ok(parsed, error);
    AUTO_RUN_PLAN struct run_plan *plan = plan_run(parsed, inputs, &error);
    assert_ok(plan, error);
    json_t *trials = json_array();
    for (size_t i = 0; i < plan->trial_count; i++) {
        json_t *trial = planned_trial_to_json(&plan->trials[i]);
        json_set_text(trial, "title", plan->trials[i].title);
        json_array_append_new(trials, trial);
    }
    return json_pack("{s:o, s:o}", "deviations", remarks_to_json(&plan->deviations), "trials",
                     trials);
}

json_t *at(const json_t *value, const char *path)
{
    size_t length = strcspn(path, ".");
    json_t *member = json_is_array(value) ? json_array_get(value, strtoul(path, NULL, 10))
                                          : json_object_getn(value, path, length);
    return path[length] == '.' ? at(member, path + length + 1) : member;
}

double number_at(const json_t *value, const char *path)
{
    return json_is_number(at(value, path)) ? json_number_value(at(value, path)) : NAN;
}

const char *text_at(const json_t *value, const char *path)
{
    return json_is_string(at(value, path)) ? json_string_value(at(value, path)) : "";
}

double dice_between(uint64_t *dice, double least, double most)
{
    *dice = *dice * 6364136223846793005U + 1442695040888963407U;
    return least + (most - least) * ((double)(*dice >> 11) + 0.5) / 0x1p53;
}

static double dice_normal(uint64_t *dice)
{
    double radius = sqrt(-2 * log(dice_between(dice, 0, 1)));
    return radius * cos(dice_between(dice, 0, 2 * M_PI));
}

struct step_record *bench_step(struct bench *bench, const char *name, enum step_kind kind)
{
    if (bench->steps == NULL)
        bench->steps = memory_new(BENCH_MAX_STEPS, sizeof *bench->steps);
    assert_true(bench->step_count < BENCH_MAX_STEPS);
    struct step_record *record = &bench->steps[bench->step_count++];
    record->step.kind = kind;
    record->report = step_report_new();
    text_copy(record->step.name, sizeof record->step.name, name);
    return record;
}

static void add_sample(struct step_record *record, double seconds, double total_mib)
{
    struct step_report *report = &record->report;
    uint64_t block = record->step.load.block_bytes, ns = (uint64_t)llround(seconds * NS_PER_S);
    uint64_t ios =
        (uint64_t)(total_mib * MIB / (double)block + 1e-6) - report->read_ios - report->write_ios;
    uint64_t reads = ios * record->step.load.read_percent / 100, writes = ios - reads;
    report->elapsed_ns += ns;
    report->read_ios += reads;
    report->write_ios += writes;
    report->read_bytes += reads * block;
    report->write_bytes += writes * block;
    *ARRAY_APPEND(record->samples.items, record->samples.count) = (struct sample){
        report->elapsed_ns, ns, reads, writes, reads * block, writes * block, ios > 0 ? ns : 0};
    if (ios > 0)
        histogram_add(report->latency, ns / ios, ios);
}

struct step_record *bench_load(struct bench *bench, const char *name, int read_percent,
                               const struct piece *pieces)
{
    struct step_record *record = bench_step(bench, name, STEP_LOAD);
    record->step.measured = true;
    record->step.load.read_percent = (uint64_t)read_percent;
    record->step.load.block_bytes = bench->block_bytes > 0 ? bench->block_bytes : 4 * KIB;
    record->report.latency = memory_new(1, sizeof *record->report.latency);
    double interval_s = bench->interval_s > 0 ? bench->interval_s : 1;
    double left = pieces->amount, total_mib = 0;
    while (pieces->amount > 0) {
        double wobble = fmax(0.05, 1 + bench->noise * dice_normal(&bench->dice)), seconds = 0;
        while (seconds < interval_s - 1e-9 && pieces->amount > 0) {
            double pace = pieces->speed > 0 ? pieces->speed * wobble : 1;
            double spent_s = fmin(interval_s - seconds, left / pace);
            seconds += spent_s;
            left -= spent_s * pace;
            total_mib += pieces->speed > 0 ? spent_s * pace : 0;
            if (left < 1e-9)
                left = (++pieces)->amount;
        }
        add_sample(record, seconds, total_mib);
    }
    return record;
}

void bench_warm(struct step_record *load, struct warming warming)
{
    for (size_t i = 0; i < load->samples.count; i++) {
        struct sample *sample = &load->samples.items[i];
        double past_s = (double)sample->end_ns / NS_PER_S - warming.peak_s;
        double celsius =
            warming.peak_c + (warming.peak_c - warming.start_c) * past_s / warming.peak_s;
        if (past_s > 0)
            celsius = warming.end_c + (warming.peak_c - warming.end_c) * exp(-past_s / 40);
        sample->sensor_count = 1;
        sample->temperatures_centi_c[0] = (int16_t)(100 * celsius);
    }
}

struct trial_record bench_record(const struct bench *bench)
{
    return (struct trial_record){bench->kind,
                                 bench->settings,
                                 (uint64_t)(bench->capacity_mib * MIB),
                                 bench->result_count > 0 ? bench->result_count : 1,
                                 bench->steps,
                                 bench->step_count,
                                 .cycles = bench->cycles};
}

json_t *bench_analyse(const struct bench *bench, size_t result)
{
    AUTO_ARENA struct arena arena = {0};
    struct trial_record record = bench_record(bench);
    const struct outcome *outcome = &method_analyse(&record, &arena)[result];
    const char *sentence = finding_render(&arena, outcome->finding != NULL ? outcome->finding : "",
                                          outcome, UNITS_BINARY);
    if (strstr(sentence, "nan") != NULL || strstr(sentence, "inf") != NULL ||
        strchr(sentence, '{') != NULL)
        unit_fail(__FILE__, __LINE__, "a figure is no number", sentence);
    json_t *json = outcome_to_json(outcome);
    json_set_text(json, "sentence", sentence);
    return json;
}

void bench_free(struct bench *bench)
{
    for (size_t i = 0; i < bench->step_count; i++) {
        step_report_free(&bench->steps[i].report);
        series_free(&bench->steps[i].samples);
    }
    free(bench->steps);
    cycle_list_free(&bench->cycles);
    json_decref(bench->settings);
}
