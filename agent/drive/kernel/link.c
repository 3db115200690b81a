#include "agent/drive/kernel/link.h"

#include <stdio.h>
#include <string.h>

#include "agent/drive/identity/identity.h"
#include "proto/text.h"

enum { ATA_SPEEDS_WORD = 76, USB_2_MBIT_PER_S = 480, USB_3_MBIT_PER_S = 5000 };

/* Two lanes at 5 GT/s and one at 8 GT/s differ by less. */
static const double as_fast_share = 0.95;

static double read_real(const char *folder, const char *name)
{
    return strtod(sysfs_text(folder, name).text, NULL);
}

/* `which` is "current" or "max". */
static struct link_hop read_pcie(const char *device, const char *which)
{
    struct link_hop hop = {0};
    double speed = read_real(device, path_format("%s_link_speed", which).text);
    double width = read_real(device, path_format("%s_link_width", which).text);
    /* A port without a link of its own reports 0 lanes, 63 or 255. */
    if (speed <= 0 || width <= 0 || width > 32)
        return hop;
    double encoding = speed <= 5 ? 8.0 / 10 : 128.0 / 130;
    hop.bytes_per_s = speed * 1e9 * width * encoding / 8;
    snprintf(hop.text, sizeof hop.text, "PCIe %g GT/s x%g", speed, width);
    return hop;
}

static struct link_hop sata_at(double gbit_per_s)
{
    struct link_hop hop = {.bytes_per_s = gbit_per_s * 1e9 / 10};
    if (gbit_per_s > 0)
        snprintf(hop.text, sizeof hop.text, "SATA %g Gb/s", gbit_per_s);
    return hop;
}

static struct link_hop read_sata(const char *port)
{
    AUTO_GLOB glob_t links = path_find(port, "link*/ata_link/link*");
    return sata_at(links.gl_pathc > 0 ? read_real(links.gl_pathv[0], "sata_spd") : 0);
}

static struct link_hop read_best_sata(const struct disk *disk)
{
    uint8_t data[ATA_IDENTIFY_BYTES];
    if (!identity_read_ata(disk, data) || data[2 * ATA_SPEEDS_WORD] == 0xff)
        return sata_at(0);
    unsigned generations = data[2 * ATA_SPEEDS_WORD];
    return sata_at(generations & 8 ? 6 : generations & 4 ? 3 : generations & 2 ? 1.5 : 0);
}

static struct link_hop read_usb(const char *device)
{
    struct link_hop hop = {0};
    double speed = read_real(device, "speed");
    bool is_root_hub = text_equal(sysfs_text(device, "devpath").text, "0");
    if (speed <= 0 || is_root_hub)
        return hop;
    double encoding = speed <= USB_3_MBIT_PER_S ? 8.0 / 10 : 128.0 / 132;
    hop.bytes_per_s = speed * 1e6 * encoding / 8;
    snprintf(hop.text, sizeof hop.text, "USB %g Mb/s", speed);
    return hop;
}

static struct link_hop read_hop(const char *folder)
{
    if (path_exists(folder, "ata_port"))
        return read_sata(folder);
    if (path_exists(folder, "idVendor"))
        return read_usb(folder);
    return read_pcie(folder, "current");
}

static void read_path(const struct disk *disk, struct link *link)
{
    struct path at = disk->controller;
    while (strstr(at.text, "/sys/devices/") != NULL && link->hop_count < LINK_MOST_HOPS) {
        struct link_hop hop = read_hop(at.text);
        text_copy(hop.place, sizeof hop.place, path_last_part(at.text));
        if (hop.bytes_per_s > 0)
            link->hops[link->hop_count++] = hop;
        *strrchr(at.text, '/') = '\0';
    }
}

static struct link_hop read_best(const struct disk *disk, const struct link_hop *own)
{
    if (disk->interface == DISK_NVME)
        return read_pcie(path_format("%s/device", disk->controller.text).text, "max");
    if (disk->interface == DISK_SATA)
        return read_best_sata(disk);
    if (disk->interface != DISK_USB)
        return (struct link_hop){0};
    /* A bridge tells only of the link that it has, but any SSD outruns USB 2. */
    if (own->bytes_per_s <= USB_2_MBIT_PER_S * 1e6 / 8)
        return (struct link_hop){.text = "more", .bytes_per_s = USB_3_MBIT_PER_S * 1e6 / 10};
    return *own;
}

/* Behind a SAS adapter the first link that is known is the adapter's. */
static bool starts_at_drive(const struct disk *disk, const struct link *link)
{
    static const char *const prefixes[] = {
        [DISK_NVME] = "PCIe", [DISK_SATA] = "SATA", [DISK_SAS] = "SAS", [DISK_USB] = "USB"};
    return text_starts_with(link->hops[0].text, prefixes[disk->interface]);
}

struct link link_read(const struct disk *disk)
{
    struct link link = {0};
    if (!disk_is_physical(disk))
        return link;
    read_path(disk, &link);
    if (!starts_at_drive(disk, &link))
        return link;
    const struct link_hop *own = &link.hops[0], *narrowest = own;
    for (const struct link_hop *hop = own; hop < own + link.hop_count; hop++) {
        if (hop->bytes_per_s < narrowest->bytes_per_s)
            narrowest = hop;
    }
    struct link_hop best = read_best(disk, own);
    text_copy(link.now, sizeof link.now, own->text);
    text_copy(link.best, sizeof link.best, best.text);
    text_copy(link.narrowest, sizeof link.narrowest, narrowest->text);
    if (narrowest != own)
        snprintf(link.narrowest, sizeof link.narrowest, "%s on its way to the processor (at %s)",
                 narrowest->text, narrowest->place);
    link.is_slow = narrowest->bytes_per_s < as_fast_share * best.bytes_per_s;
    return link;
}

void link_flag(const struct link *link, json_t *flags)
{
    if (link->is_slow)
        json_add_remark(flags, "slow-link", "The link ran at %s, and the drive can do %s.",
                        link->narrowest, link->best);
}

static uint64_t read_total(const char *device, const char *file, const char *key)
{
    char content[2048] = {0};
    sysfs_bytes(device, file, content, sizeof content - 1);
    const char *line = strstr(content, key);
    return line != NULL ? strtoull(line + strlen(key), NULL, 10) : 0;
}

struct link_errors link_read_errors(const struct disk *disk)
{
    struct path device = sysfs_ancestor_with(disk->controller.text, "aer_dev_correctable");
    if (device.text[0] == '\0')
        return (struct link_errors){0};
    return (struct link_errors){read_total(device.text, "aer_dev_correctable", "TOTAL_ERR_COR"),
                                read_total(device.text, "aer_dev_nonfatal", "TOTAL_ERR_NONFATAL"),
                                read_total(device.text, "aer_dev_fatal", "TOTAL_ERR_FATAL")};
}

json_t *link_errors_to_json(const struct link_errors *errors)
{
    json_t *json = json_object();
    json_set_count(json, "correctable", errors->correctable);
    json_set_count(json, "nonfatal", errors->nonfatal);
    json_set_count(json, "fatal", errors->fatal);
    return json;
}
