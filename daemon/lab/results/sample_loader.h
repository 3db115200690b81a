/* Lends results' samples to a report: of a long step the merged ones, and the detail on request. */
#pragma once

#include "daemon/lab/core/lab.h"
#include "daemon/report/report.h"

/* Zero it, set the context, and keep it while in use. */
struct sample_loader {
    struct lab_context *context;
    struct step_record *records;
    int64_t *step_ids;
    size_t count;
};

#define AUTO_SAMPLE_LOADER CLEANUP(sample_loader_free)

struct sample_source sample_loader_source(struct sample_loader *loader);
void sample_loader_free(struct sample_loader *loader);

/* Gives the measured ones of these steps their samples, merged if they are more than `most` in all.
 * A short step keeps its own beside a long one. */
bool lab_load_step_samples(struct db *db, struct step_record *records, const int64_t *step_ids,
                           size_t count, uint64_t most, struct error *error);
