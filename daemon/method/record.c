#include "daemon/method/record.h"

#include <math.h>

#include "daemon/method/occupancy.h"
#include "proto/clock.h"
#include "proto/text.h"

const struct step_record *record_find(const struct trial_record *record, const char *name)
{
    for (size_t i = 0; i < record->step_count; i++)
        if (text_equal(record->steps[i].step.name, name))
            return &record->steps[i];
    return NULL;
}

const struct step_record *record_measured(const struct trial_record *record, size_t result)
{
    for (size_t i = 0; i < record->step_count; i++)
        if (record->steps[i].step.measured && record->steps[i].step.result == result)
            return &record->steps[i];
    return NULL;
}

double record_free_bytes(const struct trial_record *record)
{
    if (record->capacity_bytes == 0)
        return INFINITY;
    return (double)occupancy_free_bytes(record->settings, record->capacity_bytes);
}

double step_record_bytes_per_s(const struct step_record *step)
{
    if (step == NULL || step->report.elapsed_ns == 0)
        return NAN;
    return (double)(step->report.read_bytes + step->report.write_bytes) * NS_PER_S /
           (double)step->report.elapsed_ns;
}
