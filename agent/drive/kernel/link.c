#include "agent/drive/kernel/link.h"

#include <stdio.h>

#include "agent/drive/identity/identity.h"

enum { ATA_SPEEDS_WORD = 76, USB_2_MBIT_PER_S = 480 };

static double read_real(const char *folder, const char *name)
{
    return strtod(sysfs_text(folder, name).text, NULL);
}

static struct link read_pcie(const struct disk *disk)
{
    struct link link = {0};
    struct path device = path_format("%s/device", disk->controller.text);
    double speed = read_real(device.text, "current_link_speed");
    double width = read_real(device.text, "current_link_width");
    double best_speed = read_real(device.text, "max_link_speed");
    double best_width = read_real(device.text, "max_link_width");
    if (speed <= 0 || width <= 0)
        return link;
    snprintf(link.now, sizeof link.now, "PCIe %g GT/s x%g", speed, width);
    if (best_speed > 0 && best_width > 0)
        snprintf(link.best, sizeof link.best, "PCIe %g GT/s x%g", best_speed, best_width);
    link.is_slow = speed < best_speed || width < best_width;
    return link;
}

static double best_sata_gbit_per_s(const struct disk *disk)
{
    uint8_t data[ATA_IDENTIFY_BYTES];
    if (!identity_read_ata(disk, data) || data[2 * ATA_SPEEDS_WORD] == 0xff)
        return 0;
    unsigned generations = data[2 * ATA_SPEEDS_WORD];
    return generations & 8 ? 6 : generations & 4 ? 3 : generations & 2 ? 1.5 : 0;
}

static struct link read_sata(const struct disk *disk)
{
    struct link link = {0};
    struct path port = sysfs_ancestor_with(disk->controller.text, "ata_port");
    if (port.text[0] == '\0')
        return link;
    AUTO_GLOB glob_t links = path_find(port.text, "link*/ata_link/link*");
    double speed = links.gl_pathc > 0 ? read_real(links.gl_pathv[0], "sata_spd") : 0;
    double best = best_sata_gbit_per_s(disk);
    if (speed > 0)
        snprintf(link.now, sizeof link.now, "SATA %g Gb/s", speed);
    if (best > 0)
        snprintf(link.best, sizeof link.best, "SATA %g Gb/s", best);
    link.is_slow = speed > 0 && speed < best;
    return link;
}

static struct link read_usb(const struct disk *disk)
{
    struct link link = {0};
    struct path device = sysfs_ancestor_with(disk->controller.text, "idVendor");
    double speed = read_real(device.text, "speed");
    if (speed > 0)
        snprintf(link.now, sizeof link.now, "USB %g Mb/s", speed);
    /* A bridge tells only of the link that it has, but any SSD outruns USB 2. */
    link.is_slow = speed > 0 && speed <= USB_2_MBIT_PER_S;
    if (link.is_slow)
        snprintf(link.best, sizeof link.best, "more");
    return link;
}

struct link link_read(const struct disk *disk)
{
    switch (disk->interface) {
    case DISK_NVME:
        return read_pcie(disk);
    case DISK_SATA:
        return read_sata(disk);
    case DISK_USB:
        return read_usb(disk);
    default:
        return (struct link){0};
    }
}

void link_flag(const struct disk *disk, json_t *flags)
{
    struct link link = link_read(disk);
    if (link.is_slow)
        json_add_remark(flags, "slow-link", "The link ran at %s, and the drive can do %s.",
                        link.now, link.best);
}
