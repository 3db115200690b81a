/* SCSI commands to an open SATA, SAS or USB disk. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "proto/error.h"

struct scsi_command {
    uint8_t bytes[16];
    uint8_t length;
    void *data;
    size_t data_bytes;
    bool sends_data;
    unsigned timeout_s;
};

struct scsi_reply {
    bool is_good;
    uint8_t sense[32];
};

/* False if the command did not get there, or no answer came back. */
bool scsi_send(int descriptor, const struct scsi_command *command, struct scsi_reply *reply,
               struct error *error);
/* The most that one UNMAP may discard; 0 if the device does not offer it. Linux does not ask a USB
 * bridge, and leaves its discards off. */
uint64_t scsi_read_unmap_bytes(int descriptor, uint64_t sector_bytes);
