/* How a check, or a run with all its checks, came out. */
#pragma once

/* In rising weight: a run's is the heaviest of its checks'. */
enum acceptance { ACCEPTANCE_PASS, ACCEPTANCE_UNDECIDED, ACCEPTANCE_PENDING, ACCEPTANCE_FAIL };

/* NULL ends it. */
extern const char *const acceptance_names[];
