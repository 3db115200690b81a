#include "agent/link/session.h"

#include <errno.h>
#include <sodium.h>
#include <sys/stat.h>

#include "proto/file.h"
#include "proto/text.h"

/* A process that was just killed keeps its lock until the kernel has ended its requests. */
enum { LOCK_ATTEMPTS = 20, LOCK_RETRY_US = 100000, ID_MAX_BYTES = 256 };

static void make_id(char id[2 * SESSION_ID_BYTES + 1])
{
    unsigned char random[SESSION_ID_BYTES];
    randombytes_buf(random, sizeof random);
    sodium_bin2hex(id, 2 * SESSION_ID_BYTES + 1, random, sizeof random);
}

int session_lock_state(const char *state, struct error *error)
{
    AUTO_FREE char *path = text_format("%s/agent.lock", state);
    for (int attempt = 0; attempt < LOCK_ATTEMPTS; attempt++) {
        int lock = file_lock(path, error);
        if (lock >= 0 || error->kind != ERROR_CONFLICT)
            return lock;
        usleep(LOCK_RETRY_US);
    }
    error_write(error, ERROR_CONFLICT, "another agent is using the state folder %s", state);
    return -1;
}

static bool read_folder_id(const char *state, struct buffer *id, struct error *error)
{
    AUTO_FREE char *path = text_format("%s/agent.id", state);
    if (file_read(path, ID_MAX_BYTES, id, error))
        return true;
    if (error->kind != ERROR_NOT_FOUND)
        return false;
    char fresh[2 * SESSION_ID_BYTES + 1];
    make_id(fresh);
    buffer_format(id, "%s\n", fresh);
    return file_replace(path, id->data, id->size, 0600, error);
}

bool session_open(struct session *session, const char *state, struct error *error)
{
    *session = (struct session){.lock = -1};
    make_id(session->id);
    AUTO_BUFFER struct buffer folder_id = {0};
    AUTO_BUFFER struct buffer boot_id = {0};
    if (!file_make_folder(state, 0700, error))
        return false;
    session->lock = session_lock_state(state, error);
    if (session->lock < 0)
        return false;
    if (!read_folder_id(state, &folder_id, error))
        return false;
    if (!file_read("/proc/sys/kernel/random/boot_id", ID_MAX_BYTES, &boot_id, error))
        return false;
    /* Only the same lock proves that a predecessor is gone: a copy of the folder has another. */
    struct stat lock;
    if (fstat(session->lock, &lock) != 0)
        return error_from_errno(error, errno, "cannot identify the state folder %s", state);
    session->instance =
        text_format("%s-%s-%jx-%jx", text_trim(folder_id.data), text_trim(boot_id.data),
                    (uintmax_t)lock.st_dev, (uintmax_t)lock.st_ino);
    return true;
}

void session_close(struct session *session)
{
    descriptor_release(&session->lock);
    free(session->instance);
    *session = (struct session){.lock = -1};
}
