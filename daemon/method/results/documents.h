/* The part of the JSON forms that the reader shares; for this folder alone. */
#pragma once

#include "daemon/method/results/outcome.h"

/* From {phases, events, details, reasons}, which the outcome's arena must own. */
void outcome_take_findings(struct outcome *outcome, json_t *findings);
