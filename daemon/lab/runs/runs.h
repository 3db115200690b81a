/* The queue, and runs as the API shows them. The caller owns what is returned. */
#pragma once

#include "daemon/lab/core/lab.h"
#include "db/runs.h"

/* Reads. The list has the newest first, and leaves out results and facts. */
json_t *lab_list_runs(struct lab_context *context, const struct run_filter *filter,
                      struct page *page, struct error *error);
json_t *lab_get_run(struct lab_context *context, int64_t id, struct error *error);
json_t *lab_get_runs(struct lab_context *context, const json_t *ids, struct error *error);
/* As in the list. */
json_t *lab_get_run_summary(struct lab_context *context, int64_t id, struct error *error);
json_t *lab_get_timeline(struct lab_context *context, int64_t id, struct error *error);

/* Writes. Each returns the run's summary. */
json_t *lab_cancel_run(struct lab_context *context, int64_t id, struct error *error);
json_t *lab_hold_run(struct lab_context *context, int64_t id, struct error *error);
json_t *lab_resume_run(struct lab_context *context, int64_t id, struct error *error);
json_t *lab_edit_run(struct lab_context *context, int64_t id, const json_t *changes,
                     struct error *error);
bool lab_delete_run(struct lab_context *context, int64_t id, struct error *error);
