/* A suite that parses must plan without harm, into steps that an agent can read. */
#include <assert.h>
#include <string.h>

#include "daemon/method/method.h"
#include "daemon/trace/trace.h"
#include "proto/clock.h"
#include "proto/units.h"
#include "tests/fuzz/fuzz.h"

static void check_step(const struct step *planned, uint64_t capacity_bytes)
{
    json_auto_t *json = step_to_json(planned);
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
    AUTO_RUN_PLAN struct run_plan *plan = plan_run(suite, &inputs, &error);
    assert(plan != NULL || strstr(error.message, "\": the step \"") == NULL);
    for (size_t i = 0; plan != NULL && i < plan->trial_count; i++) {
        const struct planned_trial *trial = &plan->trials[i];
        for (size_t job = 0; job < trial->job_count; job++)
            for (size_t step = 0; step < trial->jobs[job].step_count; step++)
                check_step(&trial->jobs[job].steps[step], inputs.drive.capacity_bytes);
    }
    return 0;
}
