#include "agent/drive/control/health.h"

#include <math.h>

#include "agent/drive/control/attributes.h"
#include "agent/drive/control/ocp.h"
#include "agent/drive/kernel/programs.h"
#include "proto/clock.h"
#include "proto/text.h"

#define SMARTCTL_TIMEOUT_NS (20 * NS_PER_S)

/* The low bits of smartctl's exit status mean that it got no data; the others are findings. */
enum { NO_DATA_BITS = 3, NVME_DATA_UNIT_BYTES = 512000 };

static const struct {
    const char *name, *section, *key;
    double scale;
} figures[] = {
    {"temperature_c", "temperature", "current", 1},
    {"power_on_hours", "power_on_time", "hours", 1},
    {"power_cycles", NULL, "power_cycle_count", 1},
    {"grown_defects", NULL, "scsi_grown_defect_list", 1},
    {"percent_used", NULL, "scsi_percentage_used_endurance_indicator", 1},
#define NVME_LOG "nvme_smart_health_information_log"
    {"percent_used", NVME_LOG, "percentage_used", 1},
    {"spare_percent", NVME_LOG, "available_spare", 1},
    {"critical_warning", NVME_LOG, "critical_warning", 1},
    {"read_bytes", NVME_LOG, "data_units_read", NVME_DATA_UNIT_BYTES},
    {"written_bytes", NVME_LOG, "data_units_written", NVME_DATA_UNIT_BYTES},
    {"unsafe_shutdowns", NVME_LOG, "unsafe_shutdowns", 1},
    {"media_errors", NVME_LOG, "media_errors", 1},
    {"error_log_entries", NVME_LOG, "num_err_log_entries", 1},
    {"warning_temperature_minutes", NVME_LOG, "warning_temp_time", 1},
    {"critical_temperature_minutes", NVME_LOG, "critical_comp_time", 1},
};

static json_t *no_health(const char *reason)
{
    return json_pack("{so}", "reason", json_text(reason));
}

static json_t *collect_values(const json_t *report)
{
    json_t *values = json_object();
    for (size_t i = 0; i < COUNT_OF(figures); i++) {
        const json_t *section =
            figures[i].section != NULL ? json_object_get(report, figures[i].section) : report;
        if (json_is_number(json_object_get(section, figures[i].key)))
            json_set_number(values, figures[i].name,
                            json_get_number(section, figures[i].key) * figures[i].scale);
    }
    const json_t *passed = json_object_get(json_object_get(report, "smart_status"), "passed");
    if (json_is_boolean(passed))
        json_set_integer(values, "smart_passed", json_is_true(passed));
    attributes_add_values(values, report);
    return values;
}

json_t *health_parse(const char *text, size_t size)
{
    AUTO_FREE char *repaired = text_repair_utf8(text, size);
    json_auto_t *report = json_loads(repaired, 0, NULL);
    if (report == NULL) /* NVMe counters have 128 bits */
        report = json_loads(repaired, JSON_DECODE_INT_AS_REAL, NULL);
    const json_t *outcome = json_object_get(report, "smartctl");
    double status = json_get_number(outcome, "exit_status");
    if (!(status >= 0 && status <= UINT8_MAX))
        return no_health("The output of smartctl could not be read.");
    json_auto_t *values = collect_values(report);
    if (((int)status & NO_DATA_BITS) == 0 && json_object_size(values) > 0)
        return json_pack("{sO sO}", "values", values, "smartctl", report);
    const char *message =
        json_get_text(json_array_get(json_object_get(outcome, "messages"), 0), "string");
    AUTO_FREE char *reason = text_format("smartctl got no data: %s",
                                         message != NULL ? message : "the drive reports none.");
    return no_health(reason);
}

static void add_flash_writes(json_t *values, const struct disk *disk)
{
    double bytes = ocp_read_flash_written_bytes(disk->node.text);
    if (!isnan(bytes))
        json_set_number(values, "flash_written_bytes", bytes);
}

json_t *health_read(const struct disk *disk)
{
    if (!disk_is_physical(disk))
        return no_health("A file or virtual disk has no SMART data.");
    struct path program = program_find("smartctl");
    if (program.text[0] == '\0')
        return no_health("smartctl is not installed on the bench.");
    const char *const words[] = {program.text,   "--json=c",      "--info", "--health",
                                 "--attributes", disk->node.text, NULL};
    AUTO_BUFFER struct buffer output = {0};
    struct error error;
    if (!program_capture(words, SMARTCTL_TIMEOUT_NS, &output, &error))
        return no_health(error.message);
    json_t *health = health_parse(buffer_text(&output), output.size);
    json_t *values = json_object_get(health, "values");
    if (values != NULL && disk->interface == DISK_NVME)
        add_flash_writes(values, disk);
    return health;
}
