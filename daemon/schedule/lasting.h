/* The way of a run through lasting jobs (proto/job_course.h), for this folder alone. A function
 * that may end the run frees it. */
#pragma once

#include "daemon/schedule/run.h"

/* Just before its next job is released. */
void lasting_note_release(const struct turn *turn, struct scheduled_run *run);
/* What follows a job that was not cancelled. `ended` is the progress as it stood during the job. */
void lasting_end_job(const struct turn *turn, struct scheduled_run *run,
                     const struct run_progress *ended, const struct job_end *end);
/* After each hello of its bench. */
void lasting_see_drive(const struct turn *turn, struct scheduled_run *run);
/* Its agent has seen another program write to the drive since this job. It needs no job out. */
void lasting_see_write(const struct turn *turn, struct scheduled_run *run, uint64_t job,
                       const char *reason);
/* Ends the run of a drive that has died, if it has no job out. Gives the time at which to look
 * again, or SCHEDULE_NEVER. */
uint64_t lasting_watch_drive(const struct turn *turn, struct scheduled_run *run);
/* Whether the death of its drive would now be a finding. */
bool lasting_awaits_death(const struct scheduled_run *run);
