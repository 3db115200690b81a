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

/* A suite's YAML, or a fio job file, which is saved as the YAML that it becomes. */
struct suite_upload {
    const char *data;
    size_t size;
    json_t *method; /* text by key, for a job file; may be NULL */
    bool dry_run;   /* only check it */
};

/* Writes. Built-in suites cannot be replaced. */
json_t *lab_put_suite(struct lab_context *context, const char *name,
                      const struct suite_upload *upload, struct error *error);
bool lab_delete_suite(struct lab_context *context, const char *name, struct error *error);
