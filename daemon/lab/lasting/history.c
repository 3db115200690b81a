#include "daemon/lab/lasting/history.h"

#include <math.h>

#include "daemon/lab/results/results.h"
#include "db/cycles.h"
#include "db/drives.h"
#include "proto/clock.h"
#include "proto/health.h"

enum { READINGS_A_TRIAL = 128 };

static json_t *describe_cycle(const struct cycle *cycle, const struct cycle *previous)
{
    json_t *messages = json_object_get(cycle->trouble, "kernel_messages");
    json_t *json =
        json_pack("{s:s, s:o, s:o, s:o}", "end", cycle_end_names[cycle->end], "time",
                  json_time(cycle->ended_ms), "health", cycle_health_to_json(cycle),
                  "kernel_messages", messages != NULL ? json_incref(messages) : json_array());
    json_set_count(json, "id", cycle->entry);
    json_set_count(json, "cycles", cycle->cycles);
    json_set_count(json, "written_bytes", cycle->written_bytes);
    json_set_number(json, "worked_s", (double)cycle->worked_ns / NS_PER_S);
    json_set_number(json, "bytes_per_s", round(cycle_bytes_per_s(cycle, previous)));
    json_set_count(json, "damaged_bytes", cycle->damaged_bytes);
    json_set_count(json, "errors", cycle->errors);
    json_set_text(json, "cause", json_get_text(cycle->trouble, "cause"));
    return json;
}

/* A speed is the step from the entry before, so that one is loaded too. */
json_t *lab_list_cycles(struct lab_context *context, int64_t result, struct page *page,
                        struct error *error)
{
    json_auto_t *exists = lab_get_result(context, result, error);
    if (exists == NULL)
        return NULL;
    AUTO_CYCLE_LIST struct cycle_list list = {0};
    size_t first = page->after > 0 ? 1 : 0;
    if (!db_load_result_cycles(context->db, result, (uint64_t)page->after, first + page->limit + 1,
                               &list, error))
        return NULL;
    struct cycle start = cycle_start();
    json_t *items = json_array();
    for (size_t i = first; i < list.count; i++)
        json_array_append_new(items,
                              describe_cycle(&list.items[i], i > 0 ? &list.items[i - 1] : &start));
    return lab_close_page(items, page);
}

static void add_reading(json_t *readings, const json_t *run, int64_t time_ms, const json_t *values)
{
    json_auto_t *common = json_object();
    for (const struct health_spec *spec = health_specs; spec->name != NULL; spec++)
        if (json_is_number(json_object_get(values, spec->name)))
            json_object_set(common, spec->name, json_object_get(values, spec->name));
    if (time_ms == 0 || json_object_size(common) == 0)
        return;
    json_array_append_new(readings, json_pack("{s:o, s:O, s:O}", "time", json_time(time_ms), "run",
                                              json_object_get(run, "run"), "values", common));
}

static bool add_run(struct db *db, json_t *readings, const json_t *run, struct error *error)
{
    const json_t *trials = json_object_get(run, "trials");
    AUTO_CYCLE_LIST struct cycle_list list = {0};
    for (size_t i = 0; i < json_array_size(trials); i++)
        if (!db_load_cycle_outline(db, json_integer_value(json_array_get(trials, i)),
                                   READINGS_A_TRIAL, &list, error))
            return false;
    add_reading(readings, run, json_get_integer(run, "started_ms"), json_object_get(run, "before"));
    int64_t last_ms = json_get_integer(run, "ended_ms");
    for (size_t i = 0; i < list.count; i++) {
        json_auto_t *values = cycle_health_to_json(&list.items[i]);
        add_reading(readings, run, list.items[i].ended_ms, values);
        if (list.items[i].ended_ms > last_ms)
            last_ms = list.items[i].ended_ms;
    }
    add_reading(readings, run, last_ms, json_object_get(run, "after"));
    return true;
}

static bool is_read(const json_t *readings, const char *name)
{
    for (size_t i = 0; i < json_array_size(readings); i++)
        if (json_object_get(json_object_get(json_array_get(readings, i), "values"), name) != NULL)
            return true;
    return false;
}

json_t *lab_get_drive_health(struct lab_context *context, int64_t drive, struct error *error)
{
    json_auto_t *exists = db_get_drive(context->db, drive, error);
    json_auto_t *runs = exists != NULL ? db_list_drive_health(context->db, drive, error) : NULL;
    if (runs == NULL)
        return NULL;
    json_auto_t *readings = json_array();
    for (size_t i = 0; i < json_array_size(runs); i++)
        if (!add_run(context->db, readings, json_array_get(runs, i), error))
            return NULL;
    json_t *values = json_array();
    for (const struct health_spec *spec = health_specs; spec->name != NULL; spec++)
        if (is_read(readings, spec->name))
            json_array_append_new(values, health_describe(spec));
    return json_pack("{s:o, s:O}", "values", values, "readings", readings);
}
