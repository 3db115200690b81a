#include "agent/sim/sim.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "agent/sim/chance.h"
#include "agent/sim/steps.h"
#include "agent/sim/wear.h"
#include "proto/clock.h"
#include "proto/traits.h"

struct sim_drive {
    struct profile profile;
    struct model model;
    char *path, *key;
    char *wear_file; /* or NULL */
    uint64_t speed;
    uint64_t last_job;
};

struct sim_set {
    struct sim_drive *drives;
    size_t count;
};

static json_t *describe_facts(const struct sim_drive *drive)
{
    json_t *facts = json_object();
    json_set_text(facts, "profile", drive->profile.name);
    if (drive->profile.description[0] != '\0')
        json_set_text(facts, "description", drive->profile.description);
    return facts;
}

static json_t *describe_health(const struct model *model)
{
    json_t *values = json_object();
    json_set_number(values, "read_bytes", round(model->read_bytes));
    json_set_number(values, "written_bytes", round(model->written_bytes));
    json_set_number(values, "power_on_hours", floor(model->powered_s / 3600));
    if (model->profile->heat.idle_c > 0)
        json_set_number(values, "temperature_c", round(model->temperature_c));
    if (model->profile->heat.limit_c > 0)
        json_set_count(values, "throttle_count", model->throttle_count);
    wear_describe(model, values);
    return json_pack("{s:o}", "values", values);
}

static enum engine_start begin_job(void *self, const struct engine_job *job,
                                   struct control *control, json_t *record, struct error *error)
{
    struct sim_drive *drive = self;
    if (job->after_job != 0 && job->after_job != drive->last_job) {
        error_set(error, ERROR_CONFLICT,
                  "the simulated drive has been reset or used since its preparation");
        return ENGINE_SPOILED;
    }
    drive->last_job = job->id;
    model_idle(&drive->model, (double)job->pause_ns / NS_PER_S);
    json_set_count(record, "pause_ns", job->pause_ns);
    if (job->opens_run) {
        json_object_set_new(record, "drive", describe_facts(drive));
        json_object_set_new(record, "health", describe_health(&drive->model));
    }
    return ENGINE_STARTED;
}

static bool run_step(void *self, const struct step *step, struct control *control,
                     struct step_report *report, struct error *error)
{
    struct sim_drive *drive = self;
    struct playback playback = {&drive->model, step, control, report, drive->speed};
    return sim_play_step(&playback, error);
}

static void end_job(void *self, bool ends_run, json_t *record)
{
    struct sim_drive *drive = self;
    drive->model.buffered = true;
    if (drive->wear_file != NULL)
        wear_save(&drive->model, drive->wear_file);
    json_set_count(record, "ended_ns", clock_boot_ns());
    if (ends_run)
        json_object_set_new(record, "health", describe_health(&drive->model));
}

/* A drive is known by its profile's name, so that it stays the same drive when others are added. */
static bool add_drive(struct sim_set *set, const struct sim_settings *settings, struct error *error)
{
    struct sim_drive *drive = &set->drives[set->count];
    if (!profile_load(settings->profiles.items[set->count], &drive->profile, error))
        return false;
    const char *name = drive->profile.name;
    size_t copy = 1;
    for (size_t i = 0; i < set->count; i++)
        copy += text_equal(set->drives[i].profile.name, name);
    drive->path = copy > 1 ? text_format("sim:%s/%zu", name, copy) : text_format("sim:%s", name);
    drive->key = text_format("%s@%s", drive->path, settings->bench);
    drive->speed = settings->speed;
    uint64_t hash = chance_hash(drive->key, strlen(drive->key));
    model_open(&drive->model, &drive->profile, hash);
    if (settings->state != NULL && drive->profile.wear.life_bytes > 0) {
        drive->wear_file = text_format("%s/wear-%016" PRIx64 ".json", settings->state, hash);
        wear_load(&drive->model, drive->wear_file);
    }
    set->count++;
    return true;
}

struct sim_set *sim_set_open(const struct sim_settings *settings, struct error *error)
{
    struct sim_set *set = memory_new(1, sizeof *set);
    set->drives = memory_new(settings->profiles.count + 1, sizeof *set->drives);
    while (set->count < settings->profiles.count) {
        if (!add_drive(set, settings, error)) {
            sim_set_close(set);
            return NULL;
        }
    }
    return set;
}

static json_t *describe_drive(const struct sim_drive *drive)
{
    struct drive_traits traits = {.target = TARGET_SIMULATED,
                                  .capacity_bytes = (uint64_t)drive->profile.capacity_bytes,
                                  .sector_bytes = SIM_SECTOR_BYTES,
                                  .can_discard = true,
                                  .has_sensor = drive->profile.heat.idle_c > 0,
                                  .filesystems = "ext4 xfs btrfs ntfs exfat"};
    AUTO_FREE char *serial =
        text_format("SIM%08X", (unsigned)chance_hash(drive->key, strlen(drive->key)));
    json_t *json = json_object();
    json_set_text(json, "key", drive->key);
    json_set_text(json, "path", drive->path);
    json_set_text(json, "model", drive->profile.title);
    json_set_text(json, "serial", serial);
    json_set_text(json, "firmware", drive->profile.revision);
    json_set_text(json, "interface", "simulated");
    json_set_text(json, "state", "ready");
    json_object_set_new(json, "traits", traits_to_json(&traits));
    json_object_set_new(json, "facts", describe_facts(drive));
    return json;
}

json_t *sim_set_describe(const struct sim_set *set)
{
    json_t *list = json_array();
    for (size_t i = 0; i < set->count; i++)
        json_array_append_new(list, describe_drive(&set->drives[i]));
    return list;
}

struct engine sim_set_find(struct sim_set *set, const char *key)
{
    for (size_t i = 0; i < set->count; i++)
        if (text_equal(set->drives[i].key, key))
            return (struct engine){.drive = &set->drives[i],
                                   .begin_job = begin_job,
                                   .run_step = run_step,
                                   .end_job = end_job};
    return (struct engine){0};
}

void sim_set_close(struct sim_set *set)
{
    if (set == NULL)
        return;
    for (size_t i = 0; i < set->count; i++) {
        model_close(&set->drives[i].model);
        free(set->drives[i].path);
        free(set->drives[i].key);
        free(set->drives[i].wear_file);
    }
    free(set->drives);
    free(set);
}
