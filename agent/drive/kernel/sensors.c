#include "agent/drive/kernel/sensors.h"

#include <math.h>
#include <string.h>

#include "agent/drive/control/nvme.h"
#include "agent/drive/state.h"

/* Drives report 0 K or all ones for a sensor that they lack. */
enum { COLDEST_MILLI_C = -60000, HOTTEST_MILLI_C = 200000 };

struct path sensors_find(const struct disk *disk)
{
    static const char *const places[] = {"hwmon*/temp1_input", "hwmon/hwmon*/temp1_input",
                                         "device/hwmon/hwmon*/temp1_input"};
    for (size_t i = 0; disk_is_physical(disk) && i < COUNT_OF(places); i++) {
        AUTO_GLOB glob_t found = path_find(disk->controller.text, places[i]);
        if (found.gl_pathc > 0) {
            *strrchr(found.gl_pathv[0], '/') = '\0';
            return path_format("%s", found.gl_pathv[0]);
        }
    }
    return (struct path){0};
}

static bool read_centi_c(const char *folder, const char *name, int16_t *centi_c)
{
    struct attribute text = sysfs_text(folder, name);
    long milli_c = strtol(text.text, NULL, 10);
    if (text.text[0] == '\0' || milli_c < COLDEST_MILLI_C || milli_c > HOTTEST_MILLI_C)
        return false;
    *centi_c = (int16_t)(milli_c / 10);
    return true;
}

uint8_t drive_read_sensors(struct drive *drive, int16_t centi_c[SAMPLE_MAX_SENSORS])
{
    struct path folder = sensors_find(&drive->job.disk);
    if (folder.text[0] == '\0' || !read_centi_c(folder.text, "temp1_input", &centi_c[0]))
        return 0;
    uint8_t count = 1;
    for (int sensor = 2; sensor <= SAMPLE_MAX_SENSORS; sensor++) {
        if (read_centi_c(folder.text, path_format("temp%d_input", sensor).text, &centi_c[count]))
            count++;
    }
    return count;
}

struct drive_throttling drive_read_throttling(struct drive *drive)
{
    if (drive->job.disk.interface == DISK_NVME)
        return nvme_read_throttling(drive->descriptor);
    return (struct drive_throttling){.limit_c = NAN};
}
