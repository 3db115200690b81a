#include "agent/drive/identity/disk.h"

#include <sys/sysmacros.h>

#include "proto/text.h"

const char *const disk_interface_names[] = {"nvme", "sata", "sas",     "usb",
                                            "loop", "file", "virtual", NULL};

bool disk_is_physical(const struct disk *disk)
{
    return disk->interface <= DISK_USB;
}

const char *disk_name(const struct disk *disk)
{
    return path_last_part(disk->folder.text);
}

bool disk_is_same(const struct disk *a, const struct disk *b)
{
    return a->number == b->number && a->instance == b->instance &&
           text_equal(a->by_place.text, b->by_place.text);
}

struct path disk_scsi_folder(const struct disk *disk)
{
    return path_format("%s/scsi_disk/%s", disk->controller.text,
                       path_last_part(disk->controller.text));
}

struct path disk_rooted_path(const char *root, const char *path)
{
    return path_format("%s%s", text_starts_with(path, "/dev/") ? root : "", path);
}

dev_t disk_read_number(const char *folder)
{
    struct attribute text = sysfs_text(folder, "dev");
    char *rest = NULL;
    unsigned first = (unsigned)strtoul(text.text, &rest, 10);
    return *rest == ':' ? makedev(first, (unsigned)strtoul(rest + 1, NULL, 10)) : 0;
}

void disk_list_free(struct disk_list *list)
{
    free(list->items);
    *list = (struct disk_list){0};
}
