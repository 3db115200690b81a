/* Comparisons that are kept by name. The caller owns what is returned. */
#pragma once

#include "daemon/lab/core/lab.h"

/* Reads. */
json_t *lab_list_comparisons(struct lab_context *context, struct error *error);
json_t *lab_get_comparison(struct lab_context *context, const char *name, struct error *error);
/* ERROR_CONFLICT if a frozen comparison shows the run. */
bool lab_check_not_frozen(struct lab_context *context, int64_t run, struct error *error);
/* Drops the runs of a choice that have been deleted. A reference that is not among the rest gives
 * way to the run of its drive and suite that is, or goes. */
bool lab_mend_choice(struct lab_context *context, json_t *choice, struct error *error);
/* A request to save one, checked, and with its defaults filled in. */
json_t *lab_settle_comparison(const char *name, const json_t *request, struct error *error);

/* Writes. The settings have been settled. */
json_t *lab_save_comparison(struct lab_context *context, const char *name, const json_t *settings,
                            struct error *error);
bool lab_delete_comparison(struct lab_context *context, const char *name, struct error *error);
