/* Results and their samples as the API shows them. The caller owns what is returned. */
#pragma once

#include "daemon/lab/core/lab.h"

struct measured_step {
    struct step step;
    struct step_report report; /* empty while the step runs */
    struct series samples;
};

struct measured_steps {
    struct measured_step *items;
    size_t count;
};

#define AUTO_MEASURED_STEPS CLEANUP(measured_steps_free)

/* Reads. */
json_t *lab_get_result(struct lab_context *context, int64_t id, struct error *error);
/* The latest attempt of each, in suite order. */
json_t *lab_list_results(struct lab_context *context, int64_t run, struct error *error);
json_t *lab_list_samples(struct lab_context *context, int64_t result, struct page *page,
                         struct error *error);
/* All that is stored so far of the result's measured steps, in order. */
bool lab_load_measured_steps(struct lab_context *context, int64_t result,
                             struct measured_steps *steps, struct error *error);
void measured_steps_free(struct measured_steps *steps);
json_t *lab_describe_sample(const char *step, const struct sample *sample);

/* A write. Returns the result. */
json_t *lab_edit_result(struct lab_context *context, int64_t id, const json_t *changes,
                        struct error *error);
