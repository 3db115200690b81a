#include "daemon/fio/log_name.h"

#include <ctype.h>
#include <string.h>

#include "proto/memory.h"

struct fio_log_name fio_log_name_read(const char *name)
{
    static const struct {
        const char *sign;
        enum fio_log_kind kind;
    } signs[] = {{"_bw.", FIO_LOG_BANDWIDTH}, {"_iops.", FIO_LOG_IOPS},
                 {"_lat.", FIO_LOG_LATENCY},  {"_clat.", FIO_LOG_LATENCY},
                 {"_slat.", FIO_LOG_LATENCY}, {"_clat_hist.", FIO_LOG_LATENCY}};
    struct fio_log_name found = {FIO_LOG_NONE};
    /* The last sign counts: the user's own stem may hold another. */
    for (const char *at = strchr(name, '_'); at != NULL; at = strchr(at + 1, '_')) {
        for (size_t i = 0; i < COUNT_OF(signs); i++) {
            size_t length = strlen(signs[i].sign);
            if (strncmp(at, signs[i].sign, length) != 0)
                continue;
            found.kind = signs[i].kind;
            found.stem_bytes = (size_t)(at - name) + length;
            found.job = isdigit((unsigned char)at[length]) ? strtol(at + length, NULL, 10) : 0;
        }
    }
    return found;
}
