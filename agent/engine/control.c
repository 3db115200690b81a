#include "agent/engine/control.h"

#include "agent/engine/wakeup.h"
#include "proto/clock.h"

void control_open(struct control *control, void (*take_sample)(void *, const struct sample *),
                  void *context)
{
    *control = (struct control){.take_sample = take_sample, .context = context};
}

void control_take_sample(struct control *control, const struct sample *sample)
{
    control->take_sample(control->context, sample);
}

void control_note_critical_temperature(struct control *control, double celsius)
{
    if (control->limits.follows_drive && celsius > 0)
        control->limits.temperature_c = (uint64_t)celsius;
}

void control_stop(struct control *control)
{
    atomic_store(&control->stopping, 1);
    wakeup_all(&control->stopping);
}

bool control_sleep_until(struct control *control, uint64_t boot_ns)
{
    while (!control_stopping(control) && clock_boot_ns() < boot_ns)
        wakeup_wait(&control->stopping, 0, boot_ns);
    return !control_stopping(control);
}

void control_note_temperature(struct control *control, int centi_c)
{
    if (control->limits.temperature_c == 0 || centi_c < (int)control->limits.temperature_c * 100) {
        atomic_store(&control->hot_readings, 0);
        return;
    }
    if (atomic_fetch_add(&control->hot_readings, 1) + 1 < CONTROL_READINGS_AT_LIMIT)
        return;
    atomic_store(&control->overheated_centi_c, centi_c);
    control_stop(control);
}

void control_expect_progress(struct control *control, uint64_t within_ns)
{
    atomic_store(&control->overdue_at_ns, within_ns == 0 ? 0 : clock_boot_ns() + within_ns);
}

void control_note_progress(struct control *control)
{
    control_expect_progress(control, control->limits.hang_timeout_ns);
}

bool control_overdue(const struct control *control)
{
    uint64_t overdue_at_ns = atomic_load(&control->overdue_at_ns);
    return overdue_at_ns != 0 && clock_boot_ns() > overdue_at_ns;
}
