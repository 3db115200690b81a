#include "agent/steps/sensors.h"

#include <math.h>
#include <pthread.h>
#include <string.h>

#include "agent/engine/wakeup.h"
#include "proto/clock.h"

static const uint64_t reading_period_ns = 2 * NS_PER_S;
/* A sample goes without a temperature rather than carry an older one. */
static const uint64_t reading_life_ns = 10 * NS_PER_S;

struct reading {
    uint64_t taken_ns;
    uint8_t count;
    int16_t centi_c[SAMPLE_MAX_SENSORS];
};

struct sensors {
    struct drive *drive;
    struct control *control;
    pthread_t thread;
    atomic_uint ending;
    bool watches_throttling;
    struct drive_throttling before, after;
    pthread_mutex_t lock; /* of `latest` */
    struct reading latest;
};

static void take_reading(struct sensors *sensors)
{
    struct reading reading = {0};
    reading.count = drive_read_sensors(sensors->drive, reading.centi_c);
    if (reading.count == 0)
        return;
    reading.taken_ns = clock_boot_ns();
    control_note_temperature(sensors->control, reading.centi_c[0]);
    pthread_mutex_lock(&sensors->lock);
    sensors->latest = reading;
    pthread_mutex_unlock(&sensors->lock);
}

static void *read_until_ended(void *argument)
{
    struct sensors *sensors = argument;
    if (sensors->watches_throttling)
        sensors->before = drive_read_throttling(sensors->drive);
    while (atomic_load(&sensors->ending) == 0) {
        take_reading(sensors);
        wakeup_wait(&sensors->ending, 0, clock_boot_ns() + reading_period_ns);
    }
    if (sensors->watches_throttling)
        sensors->after = drive_read_throttling(sensors->drive);
    return NULL;
}

struct sensors *sensors_start(struct drive *drive, const struct step *step, struct control *control)
{
    if (!step->read_sensors || !drive_get_traits(drive).has_sensor)
        return NULL;
    AUTO_FREE struct sensors *sensors = memory_new(1, sizeof *sensors);
    *sensors = (struct sensors){.drive = drive,
                                .control = control,
                                .watches_throttling = step->kind == STEP_LOAD,
                                .lock = PTHREAD_MUTEX_INITIALIZER};
    return pthread_create(&sensors->thread, NULL, read_until_ended, sensors) == 0 ? TAKE(sensors)
                                                                                  : NULL;
}

static void copy_latest(void *context, struct sample *sample)
{
    struct sensors *sensors = context;
    pthread_mutex_lock(&sensors->lock);
    if (clock_boot_ns() - sensors->latest.taken_ns <= reading_life_ns) {
        sample->sensor_count = sensors->latest.count;
        memcpy(sample->temperatures_centi_c, sensors->latest.centi_c,
               sizeof sensors->latest.centi_c);
    }
    pthread_mutex_unlock(&sensors->lock);
}

struct thermometer sensors_thermometer(struct sensors *sensors)
{
    return (struct thermometer){sensors != NULL ? copy_latest : NULL, sensors};
}

void sensors_stop(struct sensors *sensors, struct step_report *report)
{
    if (sensors == NULL)
        return;
    atomic_store(&sensors->ending, 1);
    wakeup_all(&sensors->ending);
    pthread_join(sensors->thread, NULL);
    const struct drive_throttling *before = &sensors->before, *after = &sensors->after;
    if (before->counted && after->counted && after->count >= before->count)
        json_set_count(report->facts, "throttle_count", after->count - before->count);
    if (sensors->watches_throttling && !isnan(after->limit_c))
        json_set_number(report->facts, "throttle_c", after->limit_c);
    free(sensors);
}
