/* What an order may change in a suite, and must add to it. */
#include "daemon/method/suite.h"

void suite_override(struct suite *suite, uint64_t repeats, int64_t baseline)
{
    if (baseline != 0)
        suite->baseline = baseline;
    if (repeats == 0)
        return;
    json_set_count(suite->method, "repeats", repeats);
    for (size_t i = 0; i < suite->test_count; i++)
        suite->tests[i].repeats = repeats;
}

bool suite_has_limits(const struct suite *suite)
{
    return suite->limits.count > 0;
}

bool suite_find_baseline(const struct suite *suite, int64_t *run, struct error *error)
{
    bool needed = limits_need_baseline(&suite->limits);
    *run = needed ? suite->baseline : 0;
    if (needed && *run == 0)
        return error_set(error, ERROR_INVALID,
                         "baseline: a limit of this suite is a share of a baseline, so name that "
                         "run in the order or the suite");
    return true;
}
