#include "agent/stamps/spot_checks.h"

#include <inttypes.h>

void spot_checks_add(struct spot_checks *into, const struct spot_checks *more)
{
    bool is_lower = into->wrong == 0 || more->wrong_offset_bytes < into->wrong_offset_bytes;
    if (more->wrong > 0 && is_lower)
        into->wrong_offset_bytes = more->wrong_offset_bytes;
    into->checked += more->checked;
    into->wrong += more->wrong;
    into->stale += more->stale;
}

void spot_checks_report(const struct spot_checks *checks, const struct step *step,
                        struct step_report *report)
{
    if (checks->checked > 0)
        json_set_count(report->facts, "checked_reads", checks->checked);
    if (checks->wrong == 0)
        return;
    json_set_count(report->facts, "wrong_reads", checks->wrong);
    json_set_count(report->facts, "wrong_offset_bytes", checks->wrong_offset_bytes);
    json_add_remark(report->flags, "wrong-data",
                    "The drive returned %s in %" PRIu64 " of %" PRIu64
                    " checked reads; the lowest was at offset %" PRIu64 "%s.",
                    checks->stale == checks->wrong ? "data that had since been overwritten"
                                                   : "other data than it was given",
                    checks->wrong, checks->checked, checks->wrong_offset_bytes,
                    step->filesystem[0] != '\0' ? " of the test's file" : "");
}
