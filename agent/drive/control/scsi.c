#include "agent/drive/control/scsi.h"

#include <endian.h>
#include <errno.h>
#include <scsi/scsi.h>
#include <scsi/sg.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/param.h>

#include "proto/units.h"

enum { INQUIRY_BYTES = 64, STANDARD_INQUIRY_BYTES = 36, INQUIRY_TIMEOUT_S = 10 };
enum { VERSION_AT = 2, VERSION_SPC_3 = 5 };
enum { PAGE_OF_PAGES = 0x00, PAGE_LENGTH_AT = 3, PAGE_HEADER_BYTES = 4 };
enum { PAGE_OF_LIMITS = 0xb0, UNMAP_SECTORS_AT = 20 };
enum { PAGE_OF_PROVISIONING = 0xb2, ABILITIES_AT = 5, CAN_UNMAP = 0x80 };

bool scsi_send(int descriptor, const struct scsi_command *command, struct scsi_reply *reply,
               struct error *error)
{
    *reply = (struct scsi_reply){0};
    int direction = command->sends_data ? SG_DXFER_TO_DEV : SG_DXFER_FROM_DEV;
    struct sg_io_hdr request = {
        .interface_id = 'S',
        .dxfer_direction = command->data_bytes > 0 ? direction : SG_DXFER_NONE,
        .cmd_len = command->length,
        .cmdp = (unsigned char *)command->bytes,
        .dxfer_len = (unsigned)command->data_bytes,
        .dxferp = command->data,
        .mx_sb_len = sizeof reply->sense,
        .sbp = reply->sense,
        .timeout = command->timeout_s * 1000,
    };
    if (ioctl(descriptor, SG_IO, &request) != 0)
        return error_from_errno(error, errno, "the command could not be sent");
    if (request.host_status != 0)
        return error_set(error, ERROR_DRIVE, "the drive did not answer");
    reply->is_good = request.status == 0;
    return true;
}

static bool inquire(int descriptor, bool wants_page, uint8_t page, uint8_t data[INQUIRY_BYTES])
{
    uint8_t size = wants_page ? INQUIRY_BYTES : STANDARD_INQUIRY_BYTES;
    struct scsi_command command = {.bytes = {INQUIRY, wants_page, page, 0, size},
                                   .length = 6,
                                   .data = data,
                                   .data_bytes = size,
                                   .timeout_s = INQUIRY_TIMEOUT_S};
    struct scsi_reply reply;
    struct error error;
    memset(data, 0, INQUIRY_BYTES);
    if (!scsi_send(descriptor, &command, &reply, &error))
        return false;
    return reply.is_good && (!wants_page || data[1] == page);
}

/* Old bridges hang when they are asked for a page that they lack. */
static bool has_unmap_pages(int descriptor)
{
    uint8_t data[INQUIRY_BYTES];
    if (!inquire(descriptor, false, 0, data) || data[VERSION_AT] < VERSION_SPC_3)
        return false;
    if (!inquire(descriptor, true, PAGE_OF_PAGES, data))
        return false;
    const uint8_t *pages = data + PAGE_HEADER_BYTES;
    size_t count = MIN(data[PAGE_LENGTH_AT], INQUIRY_BYTES - PAGE_HEADER_BYTES);
    return memchr(pages, PAGE_OF_LIMITS, count) != NULL &&
           memchr(pages, PAGE_OF_PROVISIONING, count) != NULL;
}

uint64_t scsi_read_unmap_bytes(int descriptor, uint64_t sector_bytes)
{
    uint8_t data[INQUIRY_BYTES];
    if (!has_unmap_pages(descriptor))
        return 0;
    if (!inquire(descriptor, true, PAGE_OF_PROVISIONING, data) || !(data[ABILITIES_AT] & CAN_UNMAP))
        return 0;
    if (!inquire(descriptor, true, PAGE_OF_LIMITS, data))
        return 0;
    uint32_t sectors;
    memcpy(&sectors, data + UNMAP_SECTORS_AT, sizeof sectors);
    /* The kernel takes only a multiple of the drive's own granularity. */
    uint64_t bytes = MIN(be32toh(sectors) * sector_bytes, GIB);
    return bytes / MIB * MIB;
}
