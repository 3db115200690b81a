#include "daemon/lab/results/loader.h"

#include "db/stored_results.h"

struct load {
    struct result_reader *reader;
    struct run_results *results;
};

static bool add_result(const struct stored_result *stored, void *context, struct error *error)
{
    const struct load *load = context;
    return result_read(load->reader, stored, load->results, error);
}

bool lab_load_results(struct db *db, int64_t frozen, int64_t run, struct result_reader *reader,
                      struct run_results *results, struct error *error)
{
    int64_t capacity_bytes = 0, rated_bytes = 0;
    if (!db_find_run_capacity(db, run, &capacity_bytes, error))
        return false;
    if (!db_find_run_rating(db, frozen, run, &rated_bytes, error))
        return false;
    *results = (struct run_results){.capacity_bytes = (uint64_t)capacity_bytes,
                                    .rated_bytes = (uint64_t)rated_bytes};
    struct load load = {reader, results};
    if (!db_visit_run_results(db, frozen, run, (struct result_visitor){add_result, &load}, error))
        return false;
    results_finish(results);
    return true;
}

/* It has no figures, so there is nothing to finish. */
static const struct result *load_replaced(struct db *db, int64_t id, struct result_reader *reader,
                                          struct error *error)
{
    struct run_results alone = {0};
    struct load load = {reader, &alone};
    if (!db_visit_replaced_result(db, id, (struct result_visitor){add_result, &load}, error))
        return NULL;
    if (alone.count == 0)
        error_write(error, ERROR_NOT_FOUND, "there is no such result");
    return alone.items;
}

const struct result *lab_load_result(struct db *db, int64_t id, struct result_reader *reader,
                                     struct error *error)
{
    int64_t run = 0;
    struct run_results results;
    if (!db_find_result_run(db, id, &run, error))
        return NULL;
    if (!lab_load_results(db, 0, run, reader, &results, error))
        return NULL;
    for (size_t i = 0; i < results.count; i++)
        if (results.items[i].id == id)
            return &results.items[i];
    return load_replaced(db, id, reader, error);
}
