/* Turns what a job does into records, in order, and gathers its samples so that one record carries
 * many. Any thread may call it. Nothing passes after the job's end. */
#pragma once

#include <pthread.h>

#include "agent/steps/job.h"

struct recorder {
    pthread_mutex_t lock;
    struct job_outlet outlet;
    struct control *control;
    size_t step, streams; /* the first of the steps that are running, and their number */
    struct series gathered[STEP_MAX_STREAMS];
    unsigned flushes;
    bool ended;
    bool refused; /* the outlet wants no more, and the job has been told to stop */
    struct error refusal;
};

void recorder_open(struct recorder *recorder, struct job_outlet outlet, struct control *control);
void recorder_close(struct recorder *recorder);

/* Borrows the record. */
void recorder_start_job(struct recorder *recorder, json_t *record);
/* With those that run together with it. */
void recorder_start_step(struct recorder *recorder, size_t step, size_t streams);
void recorder_add_sample(struct recorder *recorder, const struct sample *sample);
void recorder_flush(struct recorder *recorder);
/* One report for each stream. */
void recorder_end_step(struct recorder *recorder, const struct step_report *reports);
/* Borrows the record. Only the first end counts. */
void recorder_end_job(struct recorder *recorder, json_t *record);

bool recorder_has_ended(struct recorder *recorder);
/* False, with the cause, if the outlet wants no more records. */
bool recorder_check(struct recorder *recorder, struct error *error);
