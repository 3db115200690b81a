#include "agent/steps/bench.h"

#include "agent/steps/real_drive.h"
#include "proto/text.h"

bool bench_open(struct bench *bench, const struct drive_settings *real,
                const struct sim_settings *simulated, struct error *error)
{
    *bench = (struct bench){.facts = bench_facts(real->root)};
    struct sim_settings with_state = *simulated;
    with_state.state = real->state;
    bench->simulated = sim_set_open(&with_state, error);
    if (bench->simulated == NULL)
        return false;
    bench->real = drive_set_open(real, error);
    return bench->real != NULL;
}

void bench_close(struct bench *bench)
{
    if (bench->real != NULL)
        drive_set_close(bench->real);
    sim_set_close(bench->simulated);
    json_decref(bench->facts);
    *bench = (struct bench){0};
}

json_t *bench_describe_drives(const struct bench *bench)
{
    json_t *drives = drive_set_describe(bench->real);
    json_auto_t *simulated = sim_set_describe(bench->simulated);
    json_array_extend(drives, simulated);
    return drives;
}

char *bench_name_drive(const struct bench *bench, const char *key)
{
    json_auto_t *drives = bench_describe_drives(bench);
    for (size_t i = 0; i < json_array_size(drives); i++) {
        const json_t *drive = json_array_get(drives, i);
        if (text_equal(json_get_text(drive, "key"), key))
            return memory_copy_text(json_get_text_or_empty(drive, "path"));
    }
    return memory_copy_text(key);
}

bool bench_simulates(const struct bench *bench, const char *key)
{
    return sim_set_find(bench->simulated, key).drive != NULL;
}

struct engine bench_find_engine(const struct bench *bench, const char *key)
{
    return bench_simulates(bench, key) ? sim_set_find(bench->simulated, key)
                                       : real_drive_engine(drive_set_find(bench->real, key));
}
