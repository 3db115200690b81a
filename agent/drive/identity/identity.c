#include "agent/drive/identity/identity.h"

#include <fnmatch.h>
#include <inttypes.h>
#include <sodium.h>
#include <stdio.h>
#include <string.h>
#include <sys/sysmacros.h>

#include "proto/text.h"

enum { VPD_HEADER_BYTES = 4, VPD_ATA_IDENTIFY_AT = 60 };

static struct attribute attribute_of(const char *text)
{
    struct attribute copy, result;
    text_copy(copy.text, sizeof copy.text, text);
    text_copy(result.text, sizeof result.text, text_trim(copy.text));
    return result;
}

struct attribute identity_udev(const char *root, dev_t number, const char *key)
{
    return sysfs_keyed(root, path_format("run/udev/data/b%u:%u", major(number), minor(number)).text,
                       key);
}

struct path identity_backing_file(const char *folder)
{
    static const char deleted[] = " (deleted)";
    struct path file = {0};
    size_t size = sysfs_bytes(folder, "loop/backing_file", file.text, sizeof file.text - 1);
    if (size > 0 && file.text[size - 1] == '\n')
        file.text[--size] = '\0';
    if (size > strlen(deleted) && text_equal(file.text + size - strlen(deleted), deleted))
        file.text[size - strlen(deleted)] = '\0';
    return file;
}

bool identity_read_ata(const struct disk *disk, uint8_t data[ATA_IDENTIFY_BYTES])
{
    uint8_t page[VPD_ATA_IDENTIFY_AT + ATA_IDENTIFY_BYTES];
    if (sysfs_bytes(disk->folder.text, "device/vpd_pg89", page, sizeof page) != sizeof page)
        return false;
    memcpy(data, page + VPD_ATA_IDENTIFY_AT, ATA_IDENTIFY_BYTES);
    return true;
}

/* ATA swaps the two characters of each word. */
static struct attribute ata_text(const uint8_t *data, size_t first_word, size_t words)
{
    struct attribute raw = {0};
    for (size_t i = 0; i < 2 * words; i++)
        raw.text[i] = (char)data[2 * first_word + (i ^ 1)];
    return attribute_of(raw.text);
}

static void read_nvme(struct disk *disk)
{
    /* With multipath the device is the subsystem, and the controllers are inside it. */
    AUTO_GLOB glob_t controllers = path_find(disk->controller.text, "nvme[0-9]*/cntlid");
    if (controllers.gl_pathc > 0) {
        *strrchr(controllers.gl_pathv[0], '/') = '\0';
        disk->controller = path_resolve(controllers.gl_pathv[0]);
    }
    disk->interface = DISK_NVME;
    disk->model = sysfs_text(disk->controller.text, "model");
    disk->serial = sysfs_text(disk->controller.text, "serial");
    disk->firmware = sysfs_text(disk->controller.text, "firmware_rev");
    disk->namespace_id = sysfs_count(disk->folder.text, "nsid");
    disk->wwid = sysfs_text(disk->folder.text, "wwid");
}

static void read_behind_usb(const char *root, struct disk *disk, const char *usb_device)
{
    disk->interface = DISK_USB;
    if (text_equal(identity_udev(root, disk->number, "E:ID_BUS").text, "ata")) {
        disk->model = identity_udev(root, disk->number, "E:ID_MODEL");
        disk->serial = identity_udev(root, disk->number, "E:ID_SERIAL_SHORT");
        disk->firmware = identity_udev(root, disk->number, "E:ID_REVISION");
        for (char *at = disk->model.text; (at = strchr(at, '_')) != NULL;)
            *at = ' ';
        return;
    }
    disk->serial_is_bridges = true;
    if (disk->serial.text[0] == '\0')
        disk->serial = sysfs_text(usb_device, "serial");
}

static void read_scsi(const char *root, struct disk *disk)
{
    const char *device = disk->controller.text;
    struct attribute vendor = sysfs_text(device, "vendor"), page = {0};
    bool is_ata = text_equal(vendor.text, "ATA");
    disk->interface = is_ata ? DISK_SATA : DISK_SAS;
    disk->model = attribute_of(
        path_format("%s %s", is_ata ? "" : vendor.text, sysfs_text(device, "model").text).text);
    disk->firmware = sysfs_text(device, "rev");
    disk->wwid = sysfs_text(device, "wwid");
    sysfs_bytes(device, "vpd_pg80", page.text, sizeof page.text - 1);
    disk->serial = attribute_of(page.text + VPD_HEADER_BYTES);

    uint8_t ata[ATA_IDENTIFY_BYTES];
    struct path usb_device = sysfs_ancestor_with(device, "idVendor");
    if (usb_device.text[0] != '\0') {
        read_behind_usb(root, disk, usb_device.text);
    } else if (identity_read_ata(disk, ata)) { /* SCSI's own fields cut the model and firmware */
        disk->serial = ata_text(ata, 10, 10);
        disk->firmware = ata_text(ata, 23, 4);
        disk->model = ata_text(ata, 27, 20);
    }
}

/* Names the port as udev would, leaving out the numbers that depend on the order of probing. */
static struct path port_from_topology(const struct disk *disk)
{
    const char *device = disk->controller.text;
    struct path pci = sysfs_ancestor_with(device, "subsystem_vendor");
    if (pci.text[0] == '\0')
        return path_format("%s", disk_name(disk));
    struct path host = path_format("pci-%s", path_last_part(pci.text));
    if (disk->interface == DISK_NVME)
        return path_format("%s-nvme-%" PRIu64, host.text, disk->namespace_id);
    if (fnmatch("*:*:*:*", path_last_part(device), 0) != 0)
        return host;
    const char *address = strchr(path_last_part(device), ':') + 1;
    struct path ata = sysfs_ancestor_with(device, "ata_port");
    if (ata.text[0] != '\0') {
        struct path port = path_format("%s/ata_port/%s", ata.text, path_last_part(ata.text));
        return path_format("%s-ata-%s%s%s", host.text, sysfs_text(port.text, "port_no").text,
                           text_equal(address, "0:0:0") ? "" : ".",
                           text_equal(address, "0:0:0") ? "" : address);
    }
    struct path usb = sysfs_ancestor_with(device, "idVendor");
    if (usb.text[0] != '\0')
        return path_format("%s-usb-0:%s:1.0-scsi-0:%s", host.text,
                           sysfs_text(usb.text, "devpath").text, address);
    return path_format("%s-scsi-0:%s", host.text, address);
}

static void read_loop(struct disk *disk)
{
    disk->interface = DISK_LOOP;
    disk->model = attribute_of("Loop device");
    disk->port = identity_backing_file(disk->folder.text);
    /* Two windows on one file are two drives. */
    disk->namespace_id = sysfs_count(disk->folder.text, "loop/offset");
}

static void read_virtual(struct disk *disk)
{
    disk->interface = DISK_VIRTUAL;
    disk->model = attribute_of(disk->is_partition ? "Partition" : "Virtual disk");
    disk->serial = sysfs_text(disk->folder.text, "serial");
    if (path_exists(disk->folder.text, "dm"))
        disk->port = path_format("dm-%s-%s", sysfs_text(disk->folder.text, "dm/name").text,
                                 sysfs_text(disk->folder.text, "dm/uuid").text);
}

void identity_read(const char *root, struct disk *disk)
{
    disk->controller = path_resolve(path_format("%s/device", disk->folder.text).text);
    if (path_exists(disk->folder.text, "loop"))
        read_loop(disk);
    else if (path_exists(disk->folder.text, "nsid"))
        read_nvme(disk);
    else if (path_exists(disk->folder.text, "device/scsi_disk"))
        read_scsi(root, disk);
    else
        read_virtual(disk);
    if (disk->port.text[0] == '\0')
        disk->port = path_format("%s", identity_udev(root, disk->number, "E:ID_PATH").text);
    if (disk->port.text[0] == '\0')
        disk->port = port_from_topology(disk);
    identity_derive(disk);
}

/* Cheap controllers leave the factory with one character repeated, or with a count from 0 or 1. */
static bool serial_is_sound(const char *serial)
{
    const char first[] = {serial[0], '\0'};
    const char *digits = serial + strspn(serial, "0");
    return serial[strspn(serial, first)] != '\0' &&
           !(strlen(digits) > 5 && text_starts_with("123456789ABCDEF", digits)) &&
           !(strlen(digits) > 5 && text_starts_with("12345678901234567890", digits)) &&
           !text_equal(digits, "1");
}

static struct disk_id digest(const char *text)
{
    struct disk_id id;
    unsigned char hash[(sizeof id.text - 1) / 2];
    crypto_generichash(hash, sizeof hash, (const unsigned char *)text, strlen(text), NULL, 0);
    sodium_bin2hex(id.text, sizeof id.text, hash, sizeof hash);
    return id;
}

void identity_derive(struct disk *disk)
{
    /* udev writes a model's spaces as underscores, so a drive in a dock must not differ by them. */
    struct attribute model = disk->model;
    for (char *at = model.text; (at = strchr(at, '_')) != NULL;)
        *at = ' ';
    AUTO_FREE char *who =
        text_format("%s\n%s\n%" PRIu64 "\n%" PRIu64, model.text, disk->serial.text,
                    disk->namespace_id, disk->serial_is_bridges ? disk->capacity_bytes : 0);
    AUTO_FREE char *where =
        text_format("%s\n%" PRIu64 "\n%s", who, disk->capacity_bytes, disk->port.text);
    disk->by_serial = serial_is_sound(disk->serial.text) ? digest(who) : (struct disk_id){0};
    disk->by_place = digest(where);
}
