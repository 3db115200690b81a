#include "daemon/method/limits/acceptance.h"

#include <stddef.h>

const char *const acceptance_names[] = {"pass", "undecided", "pending", "fail", NULL};
