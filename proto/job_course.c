#include "proto/job_course.h"

#include <math.h>

#include "proto/fields.h"

const char *const job_fault_names[] = {
    [FAULT_NONE] = "none", [FAULT_ERRORS] = "errors", [FAULT_STILL_HUNG] = "still-hung",
    [FAULT_GONE] = "gone", [FAULT_BENCH] = "bench",   NULL};

static const struct field course_fields[] = {
    FIELD(struct job_course, lasting, FIELD_FLAG, NULL),
    FIELD(struct job_course, needs_data, FIELD_FLAG, NULL),
    FIELD(struct job_course, cycles, FIELD_FLAG, NULL),
    FIELD(struct job_course, volume_bytes, FIELD_COUNT, NULL),
    FIELD(struct job_course, duration_ns, FIELD_COUNT, NULL),
    FIELD(struct job_course, cycle_bytes, FIELD_COUNT, NULL),
    FIELD(struct job_course, absence_ns, FIELD_COUNT, NULL),
    {0},
};

bool job_course_is_endless(const struct job_course *course)
{
    return course->cycles && course->volume_bytes == 0 && course->duration_ns == 0;
}

double job_course_cycles_left(const struct job_course *course, uint64_t written_bytes,
                              uint64_t worked_ns, double cycle_ns)
{
    if (!course->cycles)
        return 1;
    double cycles = INFINITY;
    if (course->volume_bytes > 0)
        cycles =
            ((double)course->volume_bytes - (double)written_bytes) / (double)course->cycle_bytes;
    if (course->duration_ns > 0)
        cycles = fmin(cycles, ceil(((double)course->duration_ns - (double)worked_ns) / cycle_ns));
    return fmax(0, cycles);
}

json_t *job_course_to_json(const struct job_course *course)
{
    return fields_to_json(course_fields, course);
}

struct job_course job_course_from_json(const json_t *json)
{
    struct job_course course = {0};
    struct error ignored;
    if (json == NULL || !fields_from_json(course_fields, json, &course, &ignored))
        return (struct job_course){0};
    return course;
}
