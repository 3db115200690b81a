/* Gives a comparison's runs, once they are grouped, their labels, colours, marks and bases. */
#pragma once

#include "daemon/report/comparison.h"

void participants_describe(struct comparison *comparison, int64_t reference);
