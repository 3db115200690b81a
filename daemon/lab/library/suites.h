/* The built-in suites and the lab's own. The caller owns what is returned. */
#pragma once

#include "daemon/lab/core/lab.h"

/* Reads. With a trace's name, only the suites that replay it. */
json_t *lab_list_suites(struct lab_context *context, const char *trace, struct error *error);
json_t *lab_get_suite(struct lab_context *context, const char *name, struct error *error);
/* These two also know deleted suites. A built-in one has no versions. */
json_t *lab_get_suite_version(struct lab_context *context, const char *name, int64_t version,
                              struct error *error);
json_t *lab_list_suite_versions(struct lab_context *context, const char *name, struct error *error);
/* Parsed, for planning. The version is 0 for a built-in one. */
struct suite *lab_load_suite(struct lab_context *context, const char *name, int64_t *version,
                             struct error *error);

/* Writes. A dry run only checks the text. Built-in suites cannot be replaced. */
json_t *lab_put_suite(struct lab_context *context, const char *name, const char *text, size_t size,
                      bool dry_run, struct error *error);
bool lab_delete_suite(struct lab_context *context, const char *name, struct error *error);
