/* A comparison's tables and findings, laid out for a terminal. */
#pragma once

#include "proto/json.h"

void comparison_view_print(const json_t *comparison);
void comparison_view_print_table(const json_t *source);
/* Its summary and its table of scores. */
void comparison_view_print_league(const json_t *league);
