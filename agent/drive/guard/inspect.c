#include "agent/drive/guard/inspect.h"

#include <errno.h>
#include <fcntl.h>

#include "agent/drive/guard/signatures.h"
#include "agent/drive/guard/usage.h"
#include "agent/drive/identity/scan.h"

bool inspect_identity(const char *root, int descriptor, struct disk *disk, struct error *error)
{
    struct disk found;
    /* The nodes of a tree that is not the kernel's are plain files. */
    if (root[0] != '\0' && disk->interface != DISK_FILE)
        return true;
    if (!disk_of_descriptor(root, descriptor, &found, error))
        return false;
    if (!disk_is_same(&found, disk))
        return error_set(error, ERROR_CONFLICT, "another drive has taken its place at %s",
                         disk->node.text);
    *disk = found;
    return true;
}

int inspect_open(const char *root, const struct disk *disk, int flags, struct error *error)
{
    struct disk checked = *disk;
    int descriptor = open(disk->node.text, flags | O_CLOEXEC);
    if (descriptor < 0 && errno == EINVAL && (flags & O_DIRECT) != 0)
        error_write(error, ERROR_INVALID, "its file system does not allow direct I/O");
    else if (descriptor < 0)
        error_write_errno(error, errno, "it cannot be opened");
    if (descriptor < 0 || inspect_identity(root, descriptor, &checked, error))
        return descriptor;
    close(descriptor);
    return -1;
}

json_t *inspect_signatures(int descriptor, bool try_claim, struct error *error)
{
    if (try_claim) {
        AUTO_CLOSE int claim = usage_claim(descriptor, error);
        if (claim < 0)
            return NULL;
    }
    AUTO_CLOSE int cached = usage_reopen(descriptor, O_RDONLY);
    if (cached >= 0)
        return signatures_probe(cached, error);
    error_write_errno(error, errno, "it cannot be opened");
    return NULL;
}
