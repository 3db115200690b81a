#include "daemon/http/metrics.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/statvfs.h>

#include "daemon/http/events.h"
#include "daemon/http/webhook.h"
#include "daemon/method/limits/acceptance.h"
#include "proto/text.h"

/* A name that ends in _total is a counter's. */
static void declare(struct buffer *out, const char *name, const char *help)
{
    bool counts = text_equal(strrchr(name, '_'), "_total");
    buffer_format(out, "# HELP %s %s\n# TYPE %s %s\n", name, help, name,
                  counts ? "counter" : "gauge");
}

static void write_single(struct buffer *out, const char *name, const char *help, double value)
{
    declare(out, name, help);
    buffer_format(out, "%s %.15g\n", name, value);
}

static void write_label(struct buffer *out, const char *name, const char *value)
{
    buffer_format(out, "%s=\"", name);
    for (const char *at = value; *at != '\0'; at++) {
        if (*at == '"' || *at == '\\' || *at == '\n')
            buffer_add_char(out, '\\');
        buffer_add_char(out, (char)(*at == '\n' ? 'n' : *at));
    }
    buffer_add_char(out, '"');
}

static void write_labelled(struct buffer *out, const char *name, const char *label,
                           const char *text, double value)
{
    buffer_format(out, "%s{", name);
    write_label(out, label, text);
    buffer_format(out, "} %.15g\n", value);
}

/* Each item counts once in its state, or as often as its `count` says. */
static void write_states(struct buffer *out, const char *name, const char *help,
                         const json_t *items, const char *const states[])
{
    declare(out, name, help);
    for (; *states != NULL; states++) {
        uint64_t total = 0;
        for (size_t i = 0; i < json_array_size(items); i++) {
            const json_t *item = json_array_get(items, i);
            if (text_equal(json_get_text(item, "state"), *states))
                total += json_object_get(item, "count") ? json_get_count(item, "count") : 1;
        }
        write_labelled(out, name, "state", *states, (double)total);
    }
}

static void write_activity(struct buffer *out, const json_t *drives, const char *key,
                           const char *name, const char *help)
{
    declare(out, name, help);
    for (size_t i = 0; i < json_array_size(drives); i++) {
        const json_t *drive = json_array_get(drives, i);
        double value = json_get_number(json_object_get(drive, "activity"), key);
        if (isnan(value))
            continue;
        buffer_format(out, "%s{drive=\"%" PRId64 "\",", name, json_get_integer(drive, "id"));
        write_label(out, "bench", json_get_text_or_empty(drive, "bench"));
        buffer_add_char(out, ',');
        write_label(out, "label", json_get_text_or_empty(drive, "label"));
        buffer_format(out, "} %.15g\n", value);
    }
}

static void write_benches(struct buffer *out, const json_t *benches)
{
    declare(out, "ssdlab_bench_up", "Whether the bench's agent is in touch.");
    for (size_t i = 0; i < json_array_size(benches); i++) {
        const json_t *bench = json_array_get(benches, i);
        write_labelled(out, "ssdlab_bench_up", "bench", json_get_text_or_empty(bench, "name"),
                       text_equal(json_get_text(bench, "state"), "online"));
    }
}

void metrics_write_lab(struct buffer *out, const json_t *census, struct lab_counters counters,
                       const char *data_folder)
{
    const json_t *drives = json_object_get(census, "drives");
    write_benches(out, json_object_get(census, "benches"));
    write_states(out, "ssdlab_drives", "Drives by state.", drives,
                 (const char *const[]){"ready", "busy", "refused", "offline", NULL});
    write_states(
        out, "ssdlab_runs", "Runs by state.", json_object_get(census, "runs"),
        (const char *const[]){"queued", "running", "held", "done", "failed", "cancelled", NULL});
    write_states(out, "ssdlab_runs_by_acceptance", "Runs that are judged, by their acceptance.",
                 json_object_get(census, "acceptances"), acceptance_names);
    write_activity(out, drives, "bytes_per_s", "ssdlab_drive_bytes_per_second",
                   "Throughput in the newest sample.");
    write_activity(out, drives, "iops", "ssdlab_drive_iops", "IOPS in the newest sample.");
    write_activity(out, drives, "temperature_c", "ssdlab_drive_temperature_celsius",
                   "The newest reading of a drive under test.");
    write_activity(out, drives, "progress", "ssdlab_drive_progress_ratio",
                   "How much of its run is behind the drive.");
    write_single(out, "ssdlab_samples_total", "Samples stored.", (double)counters.samples);
    write_single(out, "ssdlab_commits_total", "Commits to the store.", (double)counters.commits);
    write_single(out, "ssdlab_failed_commits_total", "Commits that failed, as on a full disk.",
                 (double)counters.failed_commits);
    write_single(out, "ssdlab_store_bytes", "Size of the store.",
                 json_get_number(census, "store_bytes"));
    struct statvfs disk;
    if (statvfs(data_folder, &disk) == 0)
        write_single(out, "ssdlab_disk_free_bytes", "Space left for the data folder.",
                     (double)disk.f_bavail * (double)disk.f_frsize);
}

static void write_process(struct buffer *out, int64_t started_ms)
{
    struct rusage usage = {0};
    getrusage(RUSAGE_SELF, &usage);
    write_single(out, "process_start_time_seconds", "When the daemon started.",
                 (double)started_ms / 1e3);
    write_single(out, "process_cpu_seconds_total", "User and system time.",
                 (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
                     (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6);
    write_single(out, "ssdlab_peak_resident_bytes", "The most memory that the daemon has held.",
                 (double)usage.ru_maxrss * 1024);
    declare(out, "ssdlab_build_info", "The daemon's version.");
    write_labelled(out, "ssdlab_build_info", "version", SSDLAB_VERSION, 1);
}

void metrics_write_daemon(struct buffer *out, const struct service *service)
{
    static const char *const classes[] = {NULL, NULL, "2xx", "3xx", "4xx", "5xx"};
    const struct traffic *traffic = &service->traffic;
    declare(out, "ssdlab_http_replies_total", "Replies by class of status.");
    for (size_t i = 2; i < COUNT_OF(classes); i++)
        write_labelled(out, "ssdlab_http_replies_total", "status", classes[i],
                       (double)traffic->replies[i]);
    write_single(out, "ssdlab_http_received_bytes_total", "Bytes of request bodies.",
                 (double)traffic->received_bytes);
    write_single(out, "ssdlab_http_connections", "Open connections.", (double)traffic->connections);
    write_single(out, "ssdlab_http_requests_in_progress",
                 "Requests that wait for the lab, agents' polls among them.",
                 (double)traffic->working);
    write_single(out, "ssdlab_http_event_streams", "Open event streams.",
                 (double)events_count_streams(service->events));
    if (service->webhook != NULL) {
        struct webhook_counters notices = webhook_count(service->webhook);
        write_single(out, "ssdlab_webhook_delivered_total", "Notices delivered.",
                     (double)notices.delivered);
        write_single(out, "ssdlab_webhook_dropped_total", "Notices given up.",
                     (double)notices.dropped);
    }
    write_process(out, service->started_ms);
}
