/* How a job of a test that lasts for weeks is carried through. An ordinary job's course is all
 * zero. It holds no pointers. */
#pragma once

#include "proto/json.h"

struct job_course {
    /* It needs nobody to have watched the drive. So the pause before it outlives restarts, and when
     * it is cut short it alone is done again, on whichever bench has the drive. */
    bool lasting;
    bool needs_data; /* it checks what the job before it wrote */

    /* It is a cycle, and is done again and again until the first of these two, if any. */
    bool cycles;
    uint64_t volume_bytes, duration_ns; /* of the whole trial */
    uint64_t cycle_bytes;               /* what one cycle writes */

    /* If not 0, the drive's death ends the trial as a finding. So does an absence this long. */
    uint64_t absence_ns;
};

/* What a failed job blames on its drive, or an interrupted one on its bench. */
enum job_fault {
    FAULT_NONE,
    FAULT_ERRORS,
    FAULT_STILL_HUNG, /* on a request of an earlier job */
    FAULT_GONE,
    FAULT_BENCH,
};

extern const char *const job_fault_names[];

bool job_course_is_endless(const struct job_course *course);
/* How often the job is yet to be done, if that much has been and it takes this long: 1 if it is no
 * cycle, and infinite if it has no end. */
double job_course_cycles_left(const struct job_course *course, uint64_t written_bytes,
                              uint64_t worked_ns, double cycle_ns);
json_t *job_course_to_json(const struct job_course *course);
/* NULL gives an ordinary job's. */
struct job_course job_course_from_json(const json_t *json);
