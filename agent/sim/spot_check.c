#include "agent/sim/spot_check.h"

#include <math.h>

#include "agent/stamps/spot_checks.h"

/* The reads are taken to be spread evenly over the step's range. */
static void add_wrong(struct spot_checks *checks, const struct step *step, double from, double to,
                      bool stale)
{
    from = fmax(from, (double)step->offset_bytes);
    to = fmin(to, (double)(step->offset_bytes + step->length_bytes));
    double share = fmax(0, to - from) / (double)step->length_bytes;
    uint64_t wrong = (uint64_t)(share * (double)(checks->checked - checks->wrong));
    spot_checks_add(checks, &(struct spot_checks){.wrong = wrong,
                                                  .stale = stale ? wrong : 0,
                                                  .wrong_offset_bytes = (uint64_t)from});
}

static void add_false_capacity(struct spot_checks *checks, const struct profile *profile,
                               const struct step *step)
{
    double real_bytes = profile->counterfeit.real_bytes;
    if (real_bytes == 0)
        return;
    if (!profile->counterfeit.wraps) {
        add_wrong(checks, step, real_bytes, INFINITY, false);
        return;
    }
    /* What was written last has taken the place of all before it. */
    add_wrong(checks, step, 0, (double)(step->offset_bytes + step->length_bytes) - real_bytes,
              false);
}

void sim_spot_check(const struct model *model, const struct step *step, double idle_s,
                    struct step_report *report)
{
    if (step->kind != STEP_LOAD && step->kind != STEP_REPLAY)
        return;
    const struct profile *profile = model->profile;
    struct spot_checks checks = {.checked = report->read_ios};
    add_false_capacity(&checks, profile, step);
    if (profile->damage.kind != DAMAGE_UNREADABLE && idle_s >= profile->damage.after_idle_s)
        add_wrong(&checks, step, profile->damage.offset_bytes,
                  profile->damage.offset_bytes + profile->damage.length_bytes,
                  profile->damage.kind == DAMAGE_STALE);
    spot_checks_report(&checks, step, report);
}
