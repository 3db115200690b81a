/* The tables that draw on more than one test. Each adds nothing if its section is not shown. */
#pragma once

#include "daemon/report/layout/sweep.h"

/* Bursts beside their sustained and evicted counterparts. */
void tables_add_burst_against_sustained(struct report *report);
/* The drives and their benches. */
void tables_add_participants(struct report *report);
/* Each test as it was really run. */
void tables_add_method(struct report *report);
