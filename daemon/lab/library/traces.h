/* The trace library: the shipped traces and the lab's own. A trace's description is the statistics
 * of daemon/trace/trace.h with name, description, built_in and saved_at. */
#pragma once

#include "daemon/lab/core/lab.h"

/* Each description by its name, as plan_inputs takes them. */
json_t *lab_describe_traces(struct lab_context *context, struct error *error);
json_t *lab_list_traces(struct lab_context *context, struct error *error);
json_t *lab_get_trace(struct lab_context *context, const char *name, struct error *error);

bool lab_check_trace_name(const char *name, struct error *error);
bool lab_check_trace_description(const char *description, struct error *error);
/* statistics and content are what trace_convert gave. Without a description the earlier one stays.
 * Queued runs keep the trace that they were planned with, here and in lab_delete_trace. */
json_t *lab_put_trace(struct lab_context *context, const char *name, const char *description,
                      const json_t *statistics, int content, struct error *error);
json_t *lab_edit_trace(struct lab_context *context, const char *name, const json_t *changes,
                       struct error *error);
bool lab_delete_trace(struct lab_context *context, const char *name, struct error *error);
/* Writes the stored form to an empty file. */
bool lab_export_trace(struct lab_context *context, const char *hash, int output,
                      struct error *error);
