#include "agent/drive/guard/incidents.h"

#include <inttypes.h>
#include <math.h>
#include <time.h>

#include "proto/clock.h"
#include "proto/text.h"
#include "proto/units.h"

static const int64_t shortest_sleep_ns = 100 * NS_PER_MS;
static const uint64_t longest_reading_ns = 10 * NS_PER_MS;
enum { MOST_QUOTED_MESSAGES = 6 };

/* How long the bench has slept since it started: the monotonic clock stands still meanwhile. */
static int64_t read_slept_ns(void)
{
    for (;;) {
        struct timespec awake;
        uint64_t before_ns = clock_boot_ns();
        clock_gettime(CLOCK_MONOTONIC, &awake);
        bool was_held_up = clock_boot_ns() - before_ns > longest_reading_ns;
        if (!was_held_up)
            return (int64_t)before_ns - awake.tv_sec * (int64_t)NS_PER_S - awake.tv_nsec;
    }
}

static bool has_slept(const struct incidents *incidents)
{
    return read_slept_ns() - incidents->slept_ns >= shortest_sleep_ns;
}

static void read_messages(struct incidents *incidents)
{
    message_reader_read(&incidents->reader, &incidents->messages);
    /* Waking up resets every drive, and is no fault of this one. */
    if (incidents->messages.tell_of_reset && !has_slept(incidents))
        incidents->was_reset = true;
}

static bool check_awake(const struct incidents *incidents, const char *during, struct error *error)
{
    if (!has_slept(incidents))
        return true;
    double slept_ns = (double)(read_slept_ns() - incidents->slept_ns);
    /* In whole seconds, so that it reads the same each time. */
    slept_ns = fmax(1, round(slept_ns / NS_PER_S)) * NS_PER_S;
    return error_set(error, ERROR_CONFLICT, "the bench was suspended for %s during the %s",
                     units_format_duration(slept_ns).text, during);
}

static bool check(struct incidents *incidents, bool minds_reset, const char *during,
                  struct error *error)
{
    read_messages(incidents);
    if (!check_awake(incidents, during, error))
        return false;
    if (minds_reset && incidents->was_reset)
        return error_set(error, ERROR_CONFLICT, "the drive's controller was reset during the %s",
                         during);
    return true;
}

/* NULL if none has risen since the last call. */
static json_t *take_link_errors(struct drive *drive)
{
    struct link_errors before = drive->incidents.errors, now = link_read_errors(&drive->job.disk);
    drive->incidents.errors = now;
    bool is_gone = now.correctable < before.correctable || now.nonfatal < before.nonfatal ||
                   now.fatal < before.fatal;
    bool has_risen = now.correctable > before.correctable || now.nonfatal > before.nonfatal ||
                     now.fatal > before.fatal;
    if (is_gone || !has_risen)
        return NULL;
    struct link_errors rise = {now.correctable - before.correctable, now.nonfatal - before.nonfatal,
                               now.fatal - before.fatal};
    return link_errors_to_json(&rise);
}

static void flag_reset(const struct messages *messages, const json_t *errors, json_t *flags)
{
    AUTO_BUFFER struct buffer text = {0};
    buffer_add_text(&text, "The drive's controller was reset. The kernel said:");
    for (size_t i = 0; i < json_array_size(messages->texts) && i < MOST_QUOTED_MESSAGES; i++)
        buffer_format(&text, "%s \"%s\"", i > 0 ? "," : "",
                      json_string_value(json_array_get(messages->texts, i)));
    buffer_add_text(&text, ".");
    if (errors != NULL)
        buffer_format(&text,
                      " New PCIe errors: %" PRIu64 " correctable, %" PRIu64 " non-fatal, %" PRIu64
                      " fatal.",
                      json_get_count(errors, "correctable"), json_get_count(errors, "nonfatal"),
                      json_get_count(errors, "fatal"));
    json_add_remark(flags, "controller-reset", "%s", buffer_text(&text));
}

/* facts may be NULL. */
static void hand_over(struct drive *drive, json_t *flags, json_t *facts)
{
    struct messages *messages = &drive->incidents.messages;
    json_auto_t *errors = take_link_errors(drive);
    if (drive->incidents.was_reset && messages->tell_of_reset)
        flag_reset(messages, errors, flags);
    if (facts != NULL && (messages->has_warning || messages->tell_of_reset))
        json_object_set_new(facts, "kernel_messages", json_deep_copy(messages->texts));
    if (facts != NULL && errors != NULL)
        json_object_set(facts, "pcie_errors", errors);
    messages_free(messages);
}

bool incidents_attest(struct drive *drive, bool minds_reset, json_t *flags, struct error *error)
{
    LOCK_SET(drive->set);
    bool undisturbed = check(&drive->incidents, minds_reset, "pause", error);
    hand_over(drive, flags, NULL);
    return undisturbed;
}

void incidents_begin_job(struct drive *drive)
{
    struct incidents *incidents = &drive->incidents;
    LOCK_SET(drive->set);
    incidents_close(drive);
    incidents->reader = message_reader_open(drive->set->settings.root, &drive->job.disk);
    message_reader_skip_old(&incidents->reader);
    incidents->errors = link_read_errors(&drive->job.disk);
    incidents->slept_ns = read_slept_ns();
    incidents->has_job = true;
}

bool drive_check_undisturbed(struct drive *drive, bool minds_reset, struct error *error)
{
    LOCK_SET(drive->set);
    if (!drive->incidents.has_job)
        return true;
    return check(&drive->incidents, minds_reset, "test", error);
}

void incidents_end_step(struct drive *drive, struct step_report *report)
{
    json_auto_t *flags = json_array();
    LOCK_SET(drive->set);
    read_messages(&drive->incidents);
    hand_over(drive, flags, report->facts);
    json_merge_remarks(report->flags, flags);
    json_merge_remarks(drive->job.flags, flags);
}

void incidents_end_job(struct drive *drive, json_t *flags)
{
    LOCK_SET(drive->set);
    hand_over(drive, flags, NULL);
    drive->incidents.has_job = false;
}

bool incidents_slept_in_pause(const struct drive *drive, struct error *error)
{
    if (drive->in_job || !drive->is_held)
        return false;
    return !check_awake(&drive->incidents, "pause", error);
}

void incidents_close(struct drive *drive)
{
    message_reader_close(&drive->incidents.reader);
    messages_free(&drive->incidents.messages);
    drive->incidents.was_reset = false;
    drive->incidents.has_job = false;
}
