#include "agent/drive/control/ocp.h"

#include <fcntl.h>
#include <libnvme.h>
#include <math.h>
#include <stdalign.h>
#include <string.h>

#include "proto/memory.h"

enum { COUNTER_BYTES = 16 };
static const enum nvme_cmd_get_log_lid log_id = 0xc0;

/* C0h is any maker's to use, so the log ends with this mark. */
static const uint8_t guid[] = {0xc5, 0xaf, 0x10, 0x28, 0xea, 0xbf, 0xf2, 0xa4,
                               0x9c, 0x4f, 0x6f, 0x7c, 0xc9, 0x14, 0xd5, 0xaf};

double ocp_parse_flash_written_bytes(const uint8_t log[OCP_LOG_BYTES])
{
    if (memcmp(log + OCP_LOG_BYTES - sizeof guid, guid, sizeof guid) != 0)
        return NAN;
    double bytes = 0;
    for (size_t i = COUNTER_BYTES; i-- > 0;)
        bytes = bytes * 256 + log[i];
    return bytes;
}

/* A drive notes each request for a log that it lacks as an error, which would show in its health.
 * From version 2 the specification requires UUIDs, which few other drives have. */
static bool may_have_log(int descriptor)
{
    alignas(4096) struct nvme_id_ctrl controller = {0};
    if (nvme_identify_ctrl(descriptor, &controller) != 0)
        return false;
    return (le32toh(controller.ctratt) & NVME_CTRL_CTRATT_UUID_LIST) != 0;
}

double ocp_read_flash_written_bytes(const char *node)
{
    AUTO_CLOSE int descriptor = open(node, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0 || !may_have_log(descriptor))
        return NAN;
    alignas(4096) uint8_t log[OCP_LOG_BYTES] = {0};
    if (nvme_get_log_simple(descriptor, log_id, sizeof log, log) != 0)
        return NAN;
    return ocp_parse_flash_written_bytes(log);
}
