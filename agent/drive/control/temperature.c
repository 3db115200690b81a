#include <math.h>

#include "agent/drive/control/nvme.h"
#include "agent/drive/kernel/sensors.h"
#include "agent/drive/state.h"

struct drive_heat drive_read_heat(struct drive *drive)
{
    struct drive_heat heat = {0};
    /* Through hwmon each sensor would be a command of its own. Only root can send this one. */
    if (drive->job.disk.interface == DISK_NVME && nvme_read_heat(drive->descriptor, &heat))
        return heat;
    if (sensors_read_main(&drive->job.disk, &heat.centi_c[0]))
        heat.sensor_count = 1;
    return heat;
}

struct drive_thresholds drive_read_thresholds(struct drive *drive)
{
    if (drive->job.knows_thresholds)
        return drive->job.thresholds;
    const struct disk *disk = &drive->job.disk;
    drive->job.thresholds = (struct drive_thresholds){
        .warning_c = disk->interface == DISK_NVME ? nvme_read_warning_c(drive->descriptor) : NAN,
        .critical_c = sensors_read_critical_c(disk),
    };
    drive->job.knows_thresholds = true;
    return drive->job.thresholds;
}
