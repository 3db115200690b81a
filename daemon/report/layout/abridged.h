/* The short form of a report. Of each test it keeps one chart, that of all drives' samples. */
#pragma once

#include "daemon/report/report.h"

void abridge_tables(struct report *report);
void abridge_charts(struct report *report);
