/* The sections that answer a question: did the drives pass, what has changed, which are odd. */
#pragma once

#include "daemon/report/layout/headlines.h"

bool acceptance_is_wanted(const struct comparison *comparison);
void tables_add_acceptance(struct report *report);

bool changes_are_wanted(const struct comparison *comparison);
void tables_add_changes(struct report *report);

bool lots_are_wanted(const struct comparison *comparison);
/* And their findings. */
void tables_add_lots(struct report *report);
void charts_add_lots(struct report *report);
