#include "daemon/report/conclusions/score.h"

#include "proto/text.h"

size_t run_count_failures(const struct compared_run *run)
{
    size_t failures = 0;
    for (size_t i = 0; i < run->member_count; i++)
        failures += text_equal(run->members[i]->acceptance, "fail");
    return failures;
}

bool run_has_failed(const struct compared_run *run)
{
    size_t failures = run_count_failures(run);
    return run->drive_count == 1 ? failures > 0 : failures == run->member_count;
}
