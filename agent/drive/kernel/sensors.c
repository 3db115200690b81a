#include "agent/drive/kernel/sensors.h"

#include <math.h>
#include <string.h>

/* Drives report 0 K or all ones for a sensor that they lack. */
enum { COLDEST_MILLI_C = -60000, HOTTEST_MILLI_C = 200000 };
/* A threshold outside these is a placeholder. */
enum { LOWEST_CRITICAL_C = 60, HIGHEST_CRITICAL_C = 125 };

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

double sensors_read_critical_c(const struct disk *disk)
{
    struct path folder = sensors_find(disk);
    int16_t centi_c = 0;
    if (folder.text[0] == '\0' || !read_centi_c(folder.text, "temp1_crit", &centi_c))
        return NAN;
    double celsius = round(centi_c / 100.0);
    return celsius >= LOWEST_CRITICAL_C && celsius <= HIGHEST_CRITICAL_C ? celsius : NAN;
}

bool sensors_read_main(const struct disk *disk, int16_t *centi_c)
{
    struct path folder = sensors_find(disk);
    return folder.text[0] != '\0' && read_centi_c(folder.text, "temp1_input", centi_c);
}
