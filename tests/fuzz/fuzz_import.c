/* Every import format, and the analyses on whatever series comes out. */
#include "daemon/import/import.h"
#include "daemon/method/method.h"
#include "proto/units.h"
#include "tests/fuzz/fuzz.h"

enum { ANALYSED_SAMPLES = 5000 };

static void read_as(const uint8_t *data, size_t size, const char *kind)
{
    struct error error;
    struct import_options options = {.model = "M", .kind = kind, .capacity_bytes = TIB};
    AUTO_IMPORT struct import import = {0};
    if (!import_read((const char *)data, size, &options, &import, &error))
        return;
    if (kind == NULL || import.series.count > ANALYSED_SAMPLES)
        return;
    struct step_record step = {
        .step.measured = true, .report = step_report_new(), .samples = import.series};
    struct trial_record record = {kind, NULL, TIB, 1, &step, 1};
    AUTO_ARENA struct arena arena = {0};
    json_decref(outcome_to_json(method_analyse(&record, &arena)));
    step_report_free(&step.report);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    read_as(data, size, NULL);
    read_as(data, size, size % 2 ? "linear-write" : "degradation");
    return 0;
}
