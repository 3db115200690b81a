/* What the kernel's log says about one disk, its controller and its port. */
#pragma once

#include "agent/drive/identity/disk.h"

enum { MESSAGES_MOST_NAMES = 16, MESSAGES_MOST_KEPT = 40 };

/* Make one with message_reader_open. */
struct message_reader {
    int log; /* -1 if the log cannot be read */
    char names[MESSAGES_MOST_NAMES][64];
    size_t name_count;
};

/* Starts as {0}, and owns its texts. */
struct messages {
    json_t *texts; /* a list of the first and the last ones, or NULL */
    bool has_warning;
    bool tell_of_reset;
};

#define AUTO_MESSAGES CLEANUP(messages_free)

/* It begins with the oldest message that the kernel still has. */
struct message_reader message_reader_open(const char *root, const struct disk *disk);
void message_reader_skip_old(struct message_reader *reader);
/* Adds what has come since. It never waits. */
void message_reader_read(struct message_reader *reader, struct messages *messages);
void message_reader_close(struct message_reader *reader);
bool messages_can_be_read(const char *root);
/* Leaves them empty. */
void messages_free(struct messages *messages);
