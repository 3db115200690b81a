#include "agent/drive/kernel/messages.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <syslog.h>

#include "agent/drive/kernel/queues.h"
#include "proto/text.h"

enum { LONGEST_RECORD_BYTES = 8192 };

/* No counter of resets is kept, so the drivers' words are all there is. */
static const char *const words_of_reset[] = {
    "default/read/poll queues", /* NVMe, each time that the controller comes up */
    "reset controller",
    "resetting controller",
    "will reset",
    "resetting link", /* SATA */
    "SATA link up",
    ": reset SuperSpeed", /* USB */
    ": reset high-speed",
    "uas_eh_device_reset_handler",
    "device reset occurred", /* SCSI */
};

static int open_log(const char *root)
{
    return open(path_format("%s/dev/kmsg", root).text, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
}

static void add_name(struct message_reader *reader, const char *name)
{
    if (name[0] != '\0' && reader->name_count < MESSAGES_MOST_NAMES)
        text_copy(reader->names[reader->name_count++], sizeof reader->names[0], name);
}

static void add_folder_name(struct message_reader *reader, const char *folder, const char *below)
{
    struct path resolved = path_resolve(path_format("%s/%s", folder, below).text);
    add_name(reader, path_last_part(resolved.text));
}

/* Of each path: nvme0c1n1, its controller nvme1, and that one's address on the bus. */
static void add_nvme_names(struct message_reader *reader, const struct disk *disk)
{
    AUTO_GLOB glob_t queues = queues_find(disk);
    for (size_t i = 0; i < queues.gl_pathc; i++) {
        add_folder_name(reader, queues.gl_pathv[i], "..");
        add_folder_name(reader, queues.gl_pathv[i], "../device");
        add_folder_name(reader, queues.gl_pathv[i], "../device/device");
    }
}

static void add_scsi_names(struct message_reader *reader, const struct disk *disk)
{
    struct path port = sysfs_ancestor_with(disk->controller.text, "ata_port");
    struct path usb = sysfs_ancestor_with(disk->controller.text, "idVendor");
    add_name(reader, path_last_part(disk->controller.text));
    add_name(reader, path_last_part(port.text));
    if (usb.text[0] != '\0')
        add_name(reader, path_format("usb %s:", path_last_part(usb.text)).text);
}

struct message_reader message_reader_open(const char *root, const struct disk *disk)
{
    struct message_reader reader = {.log = -1};
    if (disk->interface == DISK_FILE)
        return reader;
    reader.log = open_log(root);
    add_name(&reader, disk_name(disk));
    if (disk->interface == DISK_NVME)
        add_nvme_names(&reader, disk);
    else if (disk_is_physical(disk))
        add_scsi_names(&reader, disk);
    return reader;
}

void message_reader_skip_old(struct message_reader *reader)
{
    if (reader->log >= 0)
        lseek(reader->log, 0, SEEK_END);
}

static bool has_word(const char *text, const char *word)
{
    for (const char *at = strstr(text, word); at != NULL; at = strstr(at + 1, word)) {
        bool starts = at == text || !isalnum((unsigned char)at[-1]);
        if (starts && !isalnum((unsigned char)at[strlen(word)]))
            return true;
    }
    return false;
}

static bool names_disk(const struct message_reader *reader, const char *text)
{
    for (size_t i = 0; i < reader->name_count; i++) {
        if (has_word(text, reader->names[i]))
            return true;
    }
    return false;
}

static bool tells_of_reset(const char *text)
{
    for (size_t i = 0; i < COUNT_OF(words_of_reset); i++) {
        if (strstr(text, words_of_reset[i]) != NULL)
            return true;
    }
    return false;
}

/* "priority,number,time,flags;text". The lines that follow a record begin with a space. */
static void take_line(const struct message_reader *reader, const char *line,
                      struct messages *messages)
{
    const char *text = strchr(line, ';');
    if (!isdigit((unsigned char)line[0]) || text == NULL)
        return;
    text++;
    long priority = strtol(line, NULL, 10);
    if ((priority & LOG_FACMASK) != LOG_KERN || !names_disk(reader, text))
        return;
    messages->has_warning |= priority <= LOG_WARNING;
    messages->tell_of_reset |= tells_of_reset(text);
    if (messages->texts == NULL)
        messages->texts = json_array();
    /* The first ones tell how a trouble began, and the last how it ended. */
    if (json_array_size(messages->texts) == MESSAGES_MOST_KEPT)
        json_array_remove(messages->texts, MESSAGES_MOST_KEPT / 2);
    json_array_append_new(messages->texts, json_text(text));
}

void message_reader_read(struct message_reader *reader, struct messages *messages)
{
    char record[LONGEST_RECORD_BYTES];
    while (reader->log >= 0) {
        ssize_t size = read(reader->log, record, sizeof record - 1);
        bool some_were_overwritten = size < 0 && errno == EPIPE;
        if (some_were_overwritten)
            continue;
        if (size <= 0)
            return;
        record[size] = '\0';
        char *rest = NULL;
        for (char *line = strtok_r(record, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest))
            take_line(reader, line, messages);
    }
}

void message_reader_close(struct message_reader *reader)
{
    descriptor_release(&reader->log);
    *reader = (struct message_reader){.log = -1};
}

bool messages_can_be_read(const char *root)
{
    AUTO_CLOSE int log = open_log(root);
    return log >= 0;
}

void messages_free(struct messages *messages)
{
    json_decref(messages->texts);
    *messages = (struct messages){0};
}
