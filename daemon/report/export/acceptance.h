/* Runs' acceptance, for build servers and for paper. Each takes a list of runs as the API shows
 * them, with their checks and facts, and appends to the buffer. */
#pragma once

#include "proto/json.h"

/* A test suite for each run, and a test case for each of its checks. */
void export_junit(const json_t *runs, struct buffer *out);
/* HTML that prints as a page for each run. */
void export_acceptance_records(const json_t *runs, struct buffer *out);
