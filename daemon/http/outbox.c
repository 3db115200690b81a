#include "daemon/http/outbox.h"

#include "proto/file.h"

enum {
    SMALL_BODY_BYTES = 16 << 10, /* the kernel takes this much at once */
    MOST_MEMORY_BYTES = 16 << 20,
    MOST_FILES = 32,
    MOST_STREAMS = 32,
};

static bool take_share(struct outbox_share *share, atomic_size_t *counter, size_t amount,
                       size_t most)
{
    *share = (struct outbox_share){counter, amount};
    if (atomic_fetch_add(counter, amount) + amount <= most)
        return true;
    outbox_release(share);
    return false;
}

static bool take_place(struct outbox_share *share, atomic_size_t *counter, size_t most,
                       struct error *error)
{
    if (take_share(share, counter, 1, most))
        return true;
    return error_set(error, ERROR_UNAVAILABLE,
                     "%zu large replies are waiting for their clients, which is the limit", most);
}

static bool move_to_file(struct call *call, const char *folder, struct error *error)
{
    const struct buffer *body = &call->reply.body;
    int file = file_open_scratch(folder, error);
    if (file >= 0 && file_write_all(file, body->data, body->size, error))
        return reply_file(call, call->reply.content_type, file);
    descriptor_release(&file);
    return error_prefix(error, "the reply is too large to wait in memory");
}

bool outbox_admit(struct outbox *outbox, struct call *call, const char *folder,
                  struct outbox_share *share, struct error *error)
{
    const struct reply *reply = &call->reply;
    if (reply->source.next != NULL)
        return take_place(share, &outbox->streams, MOST_STREAMS, error);
    if (reply->file >= 0)
        return take_place(share, &outbox->files, MOST_FILES, error);
    if (reply->body.size <= SMALL_BODY_BYTES)
        return true;
    if (take_share(share, &outbox->memory_bytes, reply->body.size, MOST_MEMORY_BYTES))
        return true;
    if (!take_place(share, &outbox->files, MOST_FILES, error))
        return false;
    return move_to_file(call, folder, error);
}

void outbox_release(struct outbox_share *share)
{
    if (share->counter != NULL)
        atomic_fetch_sub(share->counter, share->amount);
    *share = (struct outbox_share){0};
}
