/* Results across runs, a page at a time, each with what tells its drive and run. */
#pragma once

#include "daemon/lab/core/lab.h"
#include "daemon/report/export/tidy_csv.h"
#include "db/result_search.h"

/* As the API shows them. The caller owns the list. */
json_t *lab_search_results(struct lab_context *context, const struct result_filter *filter,
                           struct page *page, struct error *error);
/* All that any of the found results may fill. The caller frees them, also after a failure. */
bool lab_find_tidy_columns(struct lab_context *context, const struct result_filter *filter,
                           struct tidy_columns *columns, struct error *error);
bool lab_add_tidy_lines(struct lab_context *context, const struct result_filter *filter,
                        const struct tidy_columns *columns, struct page *page, struct buffer *out,
                        struct error *error);
