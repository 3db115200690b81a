#include "agent/steps/idle.h"

#include "proto/clock.h"

/* Most sensors count in whole degrees, so a slow fall shows only now and then. */
static const uint64_t settled_after_ns = NS_PER_MINUTE;
enum { LEAST_FALL_CENTI_C = 50 };

bool cooling_has_settled(struct cooling *cooling, const struct sample *reading, uint64_t t_ns)
{
    int centi_c = reading->temperatures_centi_c[0];
    if (reading->sensor_count > 0 &&
        (!cooling->has_reading || centi_c <= cooling->lowest_centi_c - LEAST_FALL_CENTI_C))
        *cooling = (struct cooling){true, centi_c, t_ns};
    return t_ns - cooling->fell_at_ns >= settled_after_ns;
}

static bool has_settled(struct cooling *cooling, struct thermometer thermometer, uint64_t t_ns)
{
    if (thermometer.read == NULL)
        return true;
    struct sample reading = {0};
    thermometer.read(thermometer.context, &reading);
    return cooling_has_settled(cooling, &reading, t_ns);
}

void idle_run(const struct step *step, struct thermometer thermometer, struct control *control,
              struct step_report *report)
{
    struct sampler *sampler = sampler_new(step, 0, control, thermometer);
    sampler_start(sampler);
    uint64_t start_ns = sampler->timetable.start_ns, now_ns = start_ns;
    uint64_t end_ns = step->idle.until_settled && step->duration_ns == 0
                          ? UINT64_MAX
                          : start_ns + step->duration_ns;
    struct cooling cooling = {0};
    while (now_ns < end_ns && !control_stopping(control) &&
           !(step->idle.until_settled && has_settled(&cooling, thermometer, now_ns - start_ns))) {
        control_note_progress(control);
        uint64_t next_ns = sampler_advance(sampler, now_ns);
        control_sleep_until(control, next_ns < end_ns ? next_ns : end_ns);
        now_ns = clock_boot_ns();
    }
    sampler_finish(sampler, now_ns, report);
}
