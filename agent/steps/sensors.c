#include "agent/steps/sensors.h"

#include <math.h>
#include <pthread.h>
#include <string.h>

#include "agent/engine/wakeup.h"
#include "proto/clock.h"

/* How often a drive is asked, and how long samples carry its answer. */
struct rhythm {
    uint64_t period_ns, life_ns;
};

/* A reading holds up a SATA drive's queue, which would show in the worst latencies. */
static const struct rhythm in_latency_tests = {60 * NS_PER_S, 15 * NS_PER_S};
/* Each one wakes the drive, and so warms it. */
static const struct rhythm at_idle = {30 * NS_PER_S, 35 * NS_PER_S};
static const struct rhythm in_long_steps = {10 * NS_PER_S, 15 * NS_PER_S};
static const struct rhythm usually = {5 * NS_PER_S, 15 * NS_PER_S};
static const uint64_t period_at_limit_ns = 2 * NS_PER_S;

static const uint64_t longest_latency_test_ns = 5 * NS_PER_MINUTE;
static const uint64_t shortest_long_step_ns = 10 * NS_PER_MINUTE;
enum { DEEPEST_LATENCY_TEST = 4, NEAR_THRESHOLD_C = 10 };

struct sensors {
    struct drive *drive;
    struct control *control;
    const struct step *step;
    struct rhythm rhythm;
    struct drive_thresholds thresholds;
    struct drive_heat first;
    pthread_t thread;
    bool has_thread;
    atomic_uint ending;

    pthread_mutex_t lock; /* of the rest */
    struct drive_heat latest;
    uint64_t latest_ns;
};

static bool is_latency_test(const struct step *step)
{
    const struct step_load *load = step_load(step);
    if (load == NULL || load->with_next || load->depth * load->threads > DEEPEST_LATENCY_TEST)
        return false;
    return step->duration_ns > 0 && step->duration_ns <= longest_latency_test_ns;
}

static struct rhythm choose_rhythm(const struct step *step)
{
    if (step->kind == STEP_IDLE)
        return at_idle;
    if (is_latency_test(step))
        return in_latency_tests;
    return step->duration_ns >= shortest_long_step_ns ? in_long_steps : usually;
}

/* The temperature limit holds for these, whether or not their samples are to show it. */
static bool writes_data(const struct step *step)
{
    if (step->kind == STEP_DISCARD || step->kind == STEP_PURGE)
        return false;
    if (step->kind != STEP_LOAD)
        return step_writes(step);
    for (size_t i = 0; i < step_count_streams(step); i++) {
        if (step[i].load.read_percent < 100)
            return true;
    }
    return false;
}

static struct drive_heat take_reading(struct sensors *sensors)
{
    struct drive_heat heat = drive_read_heat(sensors->drive);
    if (heat.sensor_count == 0)
        return heat;
    control_note_temperature(sensors->control, heat.centi_c[0]);
    pthread_mutex_lock(&sensors->lock);
    sensors->latest = heat;
    sensors->latest_ns = clock_boot_ns();
    pthread_mutex_unlock(&sensors->lock);
    return heat;
}

static uint64_t period_after(const struct sensors *sensors, const struct drive_heat *heat)
{
    double celsius = heat->sensor_count > 0 ? heat->centi_c[0] / 100.0 : NAN;
    uint64_t bench_limit_c = sensors->control->limits.temperature_c;
    double limit_c = bench_limit_c > 0 ? (double)bench_limit_c : NAN;
    if (celsius >= limit_c)
        return period_at_limit_ns;
    bool is_near = celsius >= fmin(limit_c, sensors->thresholds.warning_c) - NEAR_THRESHOLD_C;
    if (is_near && sensors->step->kind != STEP_IDLE)
        return usually.period_ns;
    return sensors->rhythm.period_ns;
}

/* False if the step has ended first. */
static bool sleep_for(struct sensors *sensors, uint64_t length_ns)
{
    uint64_t due_ns = clock_boot_ns() + length_ns;
    while (atomic_load(&sensors->ending) == 0 && clock_boot_ns() < due_ns)
        wakeup_wait(&sensors->ending, 0, due_ns);
    return atomic_load(&sensors->ending) == 0;
}

static void *read_until_ended(void *argument)
{
    struct sensors *sensors = argument;
    struct drive_heat heat = sensors->first;
    while (sleep_for(sensors, period_after(sensors, &heat)))
        heat = take_reading(sensors);
    return NULL;
}

struct sensors *sensors_start(struct drive *drive, const struct step *step, struct control *control)
{
    if (!drive_get_traits(drive).has_sensor || !(step->read_sensors || writes_data(step)))
        return NULL;
    struct sensors *sensors = memory_new(1, sizeof *sensors);
    *sensors = (struct sensors){.drive = drive,
                                .control = control,
                                .step = step,
                                .rhythm = choose_rhythm(step),
                                .thresholds = drive_read_thresholds(drive),
                                .lock = PTHREAD_MUTEX_INITIALIZER};
    control_note_critical_temperature(control, sensors->thresholds.critical_c);
    sensors->first = take_reading(sensors);
    sensors->has_thread = pthread_create(&sensors->thread, NULL, read_until_ended, sensors) == 0;
    return sensors;
}

static void copy_latest(void *context, struct sample *sample)
{
    struct sensors *sensors = context;
    pthread_mutex_lock(&sensors->lock);
    if (clock_boot_ns() - sensors->latest_ns <= sensors->rhythm.life_ns) {
        sample->sensor_count = sensors->latest.sensor_count;
        memcpy(sample->temperatures_centi_c, sensors->latest.centi_c,
               sizeof sensors->latest.centi_c);
    }
    pthread_mutex_unlock(&sensors->lock);
}

struct thermometer sensors_thermometer(struct sensors *sensors)
{
    if (sensors == NULL || !sensors->step->read_sensors)
        return (struct thermometer){0};
    return (struct thermometer){copy_latest, sensors};
}

static void report_throttling(struct sensors *sensors, struct step_report *report)
{
    if (!isnan(sensors->thresholds.warning_c))
        json_set_number(report->facts, "throttle_c", sensors->thresholds.warning_c);
    if (!sensors->first.has_counters)
        return;
    struct drive_heat last = drive_read_heat(sensors->drive);
    if (last.has_counters && last.throttle_count >= sensors->first.throttle_count)
        json_set_count(report->facts, "throttle_count",
                       last.throttle_count - sensors->first.throttle_count);
}

void sensors_stop(struct sensors *sensors, struct step_report *report)
{
    if (sensors == NULL)
        return;
    atomic_store(&sensors->ending, 1);
    wakeup_all(&sensors->ending);
    if (sensors->has_thread)
        pthread_join(sensors->thread, NULL);
    if (sensors->step->kind == STEP_LOAD && sensors->step->read_sensors)
        report_throttling(sensors, report);
    free(sensors);
}
