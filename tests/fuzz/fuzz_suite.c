/* A suite that parses must plan without harm, into steps that an agent can read. */
#include <assert.h>

#include "daemon/method/method.h"
#include "daemon/trace/trace.h"
#include "proto/clock.h"
#include "proto/units.h"
#include "tests/fuzz/fuzz.h"

static void check_step(const json_t *json, uint64_t capacity_bytes)
{
    struct error error;
    struct step step;
    bool read = step_from_json(json, &step, &error);
    assert(read);
    assert(step.offset_bytes + step.length_bytes <= capacity_bytes);
    if (step.kind == STEP_LOAD)
        assert(step.load.disturbance.offset_bytes + step.load.disturbance.length_bytes <=
               capacity_bytes);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static json_t *traces;
    if (traces == NULL)
        traces = shipped_traces_describe();
    struct error error;
    AUTO_SUITE struct suite *suite = suite_parse((const char *)data, size, &error);
    if (suite == NULL)
        return 0;
    json_decref(suite_describe(suite));
    struct plan_inputs inputs = {.drive = {TARGET_REAL, size % 2 ? 500 * GIB : 96 * MIB,
                                           size % 3 ? 512 : 4096, size % 5 != 0, true, "ext4"},
                                 .policy = {1, true, 15 * NS_PER_MINUTE},
                                 .traces = traces};
    json_auto_t *plan = plan_run(suite, &inputs, &error);
    size_t trial_index, job_index, step_index;
    const json_t *trial, *job, *step;
    json_array_foreach (json_object_get(plan, "trials"), trial_index, trial)
        json_array_foreach (json_object_get(trial, "jobs"), job_index, job)
            json_array_foreach (json_object_get(job, "steps"), step_index, step)
                check_step(step, inputs.drive.capacity_bytes);
    return 0;
}
