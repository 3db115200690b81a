#include "agent/drive/control/ata.h"

#include <endian.h>
#include <string.h>

#include "agent/drive/control/scsi.h"
#include "proto/clock.h"
#include "proto/memory.h"

enum opcode {
    SANITIZE_DEVICE = 0xb4,
    IDENTIFY_DEVICE = 0xec,
    SECURITY_SET_PASSWORD = 0xf1,
    SECURITY_UNLOCK = 0xf2,
    SECURITY_ERASE_PREPARE = 0xf3,
    SECURITY_ERASE_UNIT = 0xf4,
    SECURITY_DISABLE_PASSWORD = 0xf6,
};

/* Words of IDENTIFY DEVICE, and their bits. */
enum { SECTOR_WORDS = 256 };
enum { SANITIZE_WORD = 59, HAS_SANITIZE = 1 << 12, HAS_BLOCK_ERASE = 1 << 15 };
enum { SECURITY_WORD = 128, HAS_SECURITY = 1, HAS_PASSWORD = 2, IS_LOCKED = 4, IS_FROZEN = 8 };

/* SANITIZE DEVICE: its features, the bits of the count that it takes, and of the one it gives. */
enum { SANITIZE_STATUS = 0x00, BLOCK_ERASE = 0x12, BLOCK_ERASE_KEY = 0x426b4572 };
enum { CLEAR_FAILURE = 1, FAILURE_MAY_BE_CLEARED = 1 << 4 };
enum { SANITIZE_SUCCEEDED = 1 << 15, SANITIZE_RUNS = 1 << 14, SANITIZE_FROZEN = 1 << 13 };

/* SCSI's ATA PASS-THROUGH (16), and the registers in its sense data. */
enum { PASS_THROUGH = 0x85, IS_48_BIT = 1, NO_DATA = 3 << 1, PIO_IN = 4 << 1, PIO_OUT = 5 << 1 };
enum { COUNT_IS_SECTORS = 0x06, FROM_DEVICE = 0x08, RETURN_REGISTERS = 0x20, USES_LBA = 0x40 };
enum { DESCRIPTOR_SENSE = 0x72, DESCRIPTOR_AT = 8, REGISTERS_DESCRIPTOR = 0x09 };
enum { COUNT_AT = 4, STATUS_AT = 13, STATUS_ERROR = 0x01, STATUS_FAULT = 0x20 };

enum { COMMAND_TIMEOUT_S = 30, ERASE_TIMEOUT_S = 2 * 60 * 60, POLL_US = 250000 };

static bool send_sector(int descriptor, enum opcode opcode, uint16_t words[SECTOR_WORDS],
                        struct error *error)
{
    bool sends = opcode != IDENTIFY_DEVICE;
    struct scsi_command command = {
        .bytes = {PASS_THROUGH, sends ? PIO_OUT : PIO_IN,
                  sends ? COUNT_IS_SECTORS : COUNT_IS_SECTORS | FROM_DEVICE, [6] = 1,
                  [13] = USES_LBA, [14] = (uint8_t)opcode},
        .length = 16,
        .data = words,
        .data_bytes = SECTOR_WORDS * sizeof *words,
        .sends_data = sends,
        .timeout_s = opcode == SECURITY_ERASE_UNIT ? ERASE_TIMEOUT_S : COMMAND_TIMEOUT_S,
    };
    struct scsi_reply reply;
    if (!scsi_send(descriptor, &command, &reply, error))
        return false;
    if (!reply.is_good)
        return error_set(error, ERROR_SYSTEM, "the drive refused the command %02Xh", opcode);
    return true;
}

/* A command without data. Gives the count register. */
static bool send_registers(int descriptor, enum opcode opcode, uint8_t feature, uint8_t count,
                           uint32_t key, uint16_t *answer, struct error *error)
{
    struct scsi_command command = {
        .bytes = {PASS_THROUGH, opcode == SANITIZE_DEVICE ? NO_DATA | IS_48_BIT : NO_DATA,
                  RETURN_REGISTERS, [4] = feature, [6] = count, [7] = (uint8_t)(key >> 24),
                  [8] = (uint8_t)key, [10] = (uint8_t)(key >> 8), [12] = (uint8_t)(key >> 16),
                  [13] = USES_LBA, [14] = (uint8_t)opcode},
        .length = 16,
        .timeout_s = COMMAND_TIMEOUT_S,
    };
    struct scsi_reply reply;
    if (!scsi_send(descriptor, &command, &reply, error))
        return false;
    const uint8_t *registers = reply.sense + DESCRIPTOR_AT;
    bool has_registers = reply.sense[0] == DESCRIPTOR_SENSE && registers[0] == REGISTERS_DESCRIPTOR;
    if (!has_registers || (registers[STATUS_AT] & (STATUS_ERROR | STATUS_FAULT)) != 0)
        return error_set(error, ERROR_SYSTEM, "the drive refused the command %02Xh", opcode);
    *answer = (uint16_t)(registers[COUNT_AT] << 8 | registers[COUNT_AT + 1]);
    return true;
}

/* The kernel's copy would not show that the firmware has frozen the drive since. */
static bool identify(int descriptor, uint16_t words[SECTOR_WORDS], struct error *error)
{
    memset(words, 0, SECTOR_WORDS * sizeof *words);
    if (!send_sector(descriptor, IDENTIFY_DEVICE, words, error))
        return error_prefix(error, "cannot identify the drive");
    for (size_t i = 0; i < SECTOR_WORDS; i++)
        words[i] = le16toh(words[i]);
    return true;
}

static bool read_sanitize_status(int descriptor, uint8_t count, uint16_t *status,
                                 struct error *error)
{
    return send_registers(descriptor, SANITIZE_DEVICE, SANITIZE_STATUS, count, 0, status, error);
}

static bool can_sanitize(int descriptor, uint16_t abilities)
{
    uint16_t status = 0;
    struct error error;
    if (!(abilities & HAS_SANITIZE) || !(abilities & HAS_BLOCK_ERASE))
        return false;
    if (!read_sanitize_status(descriptor, 0, &status, &error))
        return false;
    return !(status & SANITIZE_FROZEN);
}

static const char *why_no_security_erase(uint16_t security)
{
    if (!(security & HAS_SECURITY))
        return "the drive offers neither a sanitize nor a security erase";
    if (security & HAS_PASSWORD)
        return "the drive has a password";
    if (security & IS_FROZEN)
        return "the board's firmware has frozen the drive's security; plugging the drive in while "
               "the bench runs usually avoids that";
    return NULL;
}

enum ata_erase ata_find_erase(int descriptor, struct error *why_not)
{
    uint16_t words[SECTOR_WORDS];
    if (!identify(descriptor, words, why_not))
        return ATA_ERASE_NONE;
    if (can_sanitize(descriptor, words[SANITIZE_WORD]))
        return ATA_ERASE_SANITIZE;
    const char *obstacle = why_no_security_erase(words[SECURITY_WORD]);
    if (obstacle == NULL)
        return ATA_ERASE_SECURITY;
    error_write(why_not, ERROR_INVALID, "%s", obstacle);
    return ATA_ERASE_NONE;
}

static bool await_sanitize(int descriptor, struct error *error)
{
    uint64_t deadline_ns = clock_boot_ns() + ERASE_TIMEOUT_S * NS_PER_S;
    uint16_t status = SANITIZE_RUNS;
    while (status & SANITIZE_RUNS) {
        if (clock_boot_ns() > deadline_ns)
            return error_set(error, ERROR_DRIVE, "it did not end in two hours");
        usleep(POLL_US);
        if (!read_sanitize_status(descriptor, 0, &status, error))
            return false;
    }
    if (!(status & SANITIZE_SUCCEEDED))
        return error_set(error, ERROR_DRIVE, "the drive does not report success");
    return true;
}

bool ata_sanitize(int descriptor, struct error *error)
{
    uint16_t status = 0;
    if (!send_registers(descriptor, SANITIZE_DEVICE, BLOCK_ERASE, FAILURE_MAY_BE_CLEARED,
                        BLOCK_ERASE_KEY, &status, error))
        return error_prefix(error, "the sanitize did not start");
    if (await_sanitize(descriptor, error))
        return true;
    /* Until then the drive refuses every read and write. */
    struct error later;
    read_sanitize_status(descriptor, CLEAR_FAILURE, &status, &later);
    return error_prefix(error, "the sanitize failed");
}

/* A first word of 0 means the user's password, and a normal erase. */
static bool send_password(int descriptor, enum opcode opcode, struct error *error)
{
    uint16_t words[SECTOR_WORDS] = {0};
    memcpy(words + 1, ATA_PASSWORD, sizeof ATA_PASSWORD);
    return send_sector(descriptor, opcode, words, error);
}

bool ata_security_erase(int descriptor, struct error *error)
{
    uint16_t unused;
    if (!send_password(descriptor, SECURITY_SET_PASSWORD, error))
        return error_prefix(error, "the security erase did not start");
    if (!send_registers(descriptor, SECURITY_ERASE_PREPARE, 0, 0, 0, &unused, error))
        return error_prefix(error, "the security erase did not start");
    if (!send_password(descriptor, SECURITY_ERASE_UNIT, error))
        return error_prefix(error, "the security erase failed");
    return true;
}

bool ata_clear_password(int descriptor, struct error *error)
{
    uint16_t words[SECTOR_WORDS];
    if (!identify(descriptor, words, error))
        return false;
    if (!(words[SECURITY_WORD] & HAS_PASSWORD))
        return true;
    if ((words[SECURITY_WORD] & IS_LOCKED) && !send_password(descriptor, SECURITY_UNLOCK, error))
        return false;
    return send_password(descriptor, SECURITY_DISABLE_PASSWORD, error);
}
