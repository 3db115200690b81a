/* Runs and drives in words. Each function appends to the buffer, and fits a struct column. */
#pragma once

#include "daemon/cli/table.h"

/* For a list of runs. */
extern const struct column run_columns[];

bool run_has_ended(const json_t *run);
/* The label, or else the model, of a drive, a run or a plan. */
const char *drive_name(const json_t *item);

void describe_drive_name(struct buffer *out, const json_t *item);
/* With its acceptance: "done, pass". */
void describe_state(struct buffer *out, const json_t *run);
/* Of a drive or a run. */
void describe_tags(struct buffer *out, const json_t *item);
/* What sets its figures apart: "simulated, nonstandard". */
void describe_marks(struct buffer *out, const json_t *run);
/* Of a run or a drive's activity: "42%, 12 min left: Random read". */
void describe_progress(struct buffer *out, const json_t *activity);
/* Its progress, or why it failed. */
void describe_run_status(struct buffer *out, const json_t *run);
/* A line for each of a list of {code, message}. */
void describe_print_remarks(const char *lead, const json_t *remarks);
