/* Benches and drives as the API shows them. The caller owns what is returned. */
#pragma once

#include "daemon/lab/core/lab.h"
#include "db/selection.h"

/* NULL members match all. */
struct drive_filter {
    struct selection selection;
    const char *state;
    const char *search; /* in label, model, serial, firmware, interface and tags */
};

/* Reads. */
json_t *lab_list_benches(struct lab_context *context, struct page *page, struct error *error);
/* [{name}] of all that drives and runs have. */
json_t *lab_list_tags(struct lab_context *context, struct error *error);
json_t *lab_list_drives(struct lab_context *context, const struct drive_filter *filter,
                        struct page *page, struct error *error);
json_t *lab_get_drive(struct lab_context *context, int64_t id, struct error *error);
/* The newest samples of the step that the drive is at, measured or not. */
json_t *lab_get_drive_live(struct lab_context *context, int64_t id, struct error *error);

/* Writes. Each returns the drive. */
json_t *lab_edit_drive(struct lab_context *context, int64_t id, const json_t *changes,
                       struct error *error);
json_t *lab_admit_drive(struct lab_context *context, int64_t id, const json_t *request,
                        struct error *error);
