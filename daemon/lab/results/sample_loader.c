#include "daemon/lab/results/sample_loader.h"

#include <sys/param.h>

#include "db/jobs.h"
#include "db/sample_levels.h"
#include "db/stored_results.h"
#include "proto/sample_merge.h"

enum {
    MOST_CHARTED_SAMPLES = 40000,
    MOST_OUTLINE_SAMPLES = 1000, /* of a result whose detail will be asked for */
    LEAST_MERGED = 2,
    MARGIN_SAMPLES = 2000, /* about a detail, for a moving mean */
};

static uint64_t sum_up_to(const uint64_t *counts, size_t count, uint64_t each)
{
    uint64_t sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += MIN(counts[i], each);
    return sum;
}

bool lab_load_step_samples(struct db *db, struct step_record *records, const int64_t *step_ids,
                           size_t count, uint64_t most, struct error *error)
{
    AUTO_FREE uint64_t *counts = memory_new(count, sizeof *counts);
    for (size_t i = 0; i < count; i++)
        if (records[i].step.measured && !db_count_samples(db, step_ids[i], &counts[i], error))
            return false;
    uint64_t each = most;
    while (each > LEAST_MERGED && sum_up_to(counts, count, each) > most)
        each -= (each + 7) / 8;
    for (size_t i = 0; i < count; i++)
        if (counts[i] > 0 &&
            !db_load_at_most(db, step_ids[i], 0, counts[i], each, &records[i].samples, error))
            return false;
    return true;
}

void sample_loader_free(struct sample_loader *loader)
{
    for (size_t i = 0; i < loader->count; i++) {
        step_report_free(&loader->records[i].report);
        series_free(&loader->records[i].samples);
    }
    free(loader->records);
    free(loader->step_ids);
    *loader = (struct sample_loader){loader->context};
}

static bool read_step(const json_t *row, struct step_record *record, struct error *error)
{
    const json_t *report = json_object_get(row, "report");
    if (json_is_null(report))
        record->report = step_report_new();
    else if (!step_report_from_json(report, &record->report, error))
        return false;
    return step_from_json(json_object_get(row, "step"), &record->step, error);
}

static bool load_steps(void *context, int64_t result, bool in_outline,
                       const struct step_record **steps, size_t *count, struct error *error)
{
    struct sample_loader *loader = context;
    struct db *db = loader->context->db;
    sample_loader_free(loader);
    json_auto_t *rows = db_list_result_steps(db, result, error);
    if (rows == NULL)
        return false;
    loader->count = json_array_size(rows);
    loader->records = memory_new(loader->count, sizeof *loader->records);
    loader->step_ids = memory_new(loader->count, sizeof *loader->step_ids);
    for (size_t i = 0; i < loader->count; i++) {
        loader->step_ids[i] = json_get_integer(json_array_get(rows, i), "id");
        if (!read_step(json_array_get(rows, i), &loader->records[i], error))
            return false;
    }
    *steps = loader->records;
    *count = loader->count;
    return lab_load_step_samples(db, loader->records, loader->step_ids, loader->count,
                                 in_outline ? MOST_OUTLINE_SAMPLES : MOST_CHARTED_SAMPLES, error);
}

static bool find_position(struct db *db, int64_t step, bool by_volume, double value,
                          uint64_t *position, struct error *error)
{
    struct sample_place limit = SAMPLE_PLACE_END;
    struct sample_place place = {0};
    uint64_t *measure = by_volume ? &limit.written_bytes : &limit.elapsed_ns;
    if (value >= 0 && value < (double)INT64_MAX)
        *measure = (uint64_t)value;
    if (value >= 0 && !db_find_place(db, step, limit, &place, error))
        return false;
    *position = place.position;
    return true;
}

static bool append_part(struct db *db, int64_t step, uint64_t first, uint64_t end, uint64_t most,
                        struct merger *joiner, struct error *error)
{
    AUTO_SERIES struct series part = {0};
    if (!db_load_at_most(db, step, first, end, most, &part, error))
        return false;
    for (size_t i = 0; i < part.count; i++)
        merger_add(joiner, &part, i, joiner->merged->count);
    return true;
}

static bool load_detail(void *context, const struct step_record *step, struct detail detail,
                        struct error *error)
{
    struct sample_loader *loader = context;
    struct db *db = loader->context->db;
    size_t index = (size_t)(step - loader->records);
    int64_t id = loader->step_ids[index];
    uint64_t first = 0;
    uint64_t end = 0;
    uint64_t count = 0;
    if (!find_position(db, id, detail.by_volume, detail.from, &first, error))
        return false;
    if (!find_position(db, id, detail.by_volume, detail.to, &end, error))
        return false;
    if (!db_count_samples(db, id, &count, error))
        return false;
    uint64_t most = MAX(MOST_CHARTED_SAMPLES / detail.steps, LEAST_MERGED);
    first -= MIN(first, MARGIN_SAMPLES);
    end = MIN(end + MARGIN_SAMPLES, count);
    struct series *samples = &loader->records[index].samples;
    series_free(samples);
    struct merger joiner = {.merged = samples, .width = 1};
    if (!append_part(db, id, 0, first, LEAST_MERGED, &joiner, error))
        return false;
    if (!append_part(db, id, first, end, most, &joiner, error))
        return false;
    return append_part(db, id, end, count, LEAST_MERGED, &joiner, error);
}

struct sample_source sample_loader_source(struct sample_loader *loader)
{
    return (struct sample_source){load_steps, load_detail, loader};
}
