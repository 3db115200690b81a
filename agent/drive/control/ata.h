/* The ATA commands that erase a SATA drive, through its open descriptor. */
#pragma once

#include "proto/error.h"

/* The user password that a security erase needs. The manual names it, for a drive that loses power
 * during one and is then taken elsewhere. */
#define ATA_PASSWORD "ssdlab"

enum ata_erase { ATA_ERASE_NONE, ATA_ERASE_SANITIZE, ATA_ERASE_SECURITY };

/* How the drive can be erased as it is now. If not at all, the error says why. */
enum ata_erase ata_find_erase(int descriptor, struct error *why_not);
/* Erases every block, and waits for that. */
bool ata_sanitize(int descriptor, struct error *error);
/* Sets the password and erases. After a failure the password may still be set. */
bool ata_security_erase(int descriptor, struct error *error);
/* True once the drive is known to have no password. Only ATA_PASSWORD is tried. */
bool ata_clear_password(int descriptor, struct error *error);
