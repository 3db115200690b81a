#include "agent/drive/guard/signatures.h"

#include <blkid/blkid.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>

#include "proto/text.h"

enum {
    MOST_SIGNATURES = 256,
    SECTOR_BYTES = 512,
    LONGEST_CHANCE_MAGIC_BYTES = 4,
    /* Random data exceeds this in one sector out of 140,000; a real header is mostly padding. */
    MOST_EQUAL_RANDOM_BYTES = 13,
};

enum { DOS_ENTRIES_AT = 446, DOS_ENTRIES_BYTES = 64, DOS_MARK_BYTES = 2 };

static void probe_release(const blkid_probe *probe)
{
    blkid_free_probe(*probe);
}

static blkid_probe probe_new(int descriptor, struct error *error)
{
    /* Direct writes bypass the cache that libblkid reads through. */
    sync_file_range(descriptor, 0, 0,
                    SYNC_FILE_RANGE_WAIT_BEFORE | SYNC_FILE_RANGE_WRITE |
                        SYNC_FILE_RANGE_WAIT_AFTER);
    posix_fadvise(descriptor, 0, 0, POSIX_FADV_DONTNEED);
    posix_fadvise(descriptor, 0, 0, POSIX_FADV_RANDOM);
    /* libblkid takes some read errors for a blank disk. */
    char sector[SECTOR_BYTES];
    errno = EIO;
    blkid_probe probe =
        pread(descriptor, sector, sizeof sector, 0) == sizeof sector ? blkid_new_probe() : NULL;
    if (probe == NULL || blkid_probe_set_device(probe, descriptor, 0, 0) != 0) {
        error_write_errno(error, errno, "it cannot be read");
        blkid_free_probe(probe);
        return NULL;
    }
    blkid_probe_enable_superblocks(probe, 1);
    blkid_probe_set_superblocks_flags(probe, BLKID_SUBLKS_MAGIC | BLKID_SUBLKS_TYPE |
                                                 BLKID_SUBLKS_UUID | BLKID_SUBLKS_LABEL |
                                                 BLKID_SUBLKS_BADCSUM);
    blkid_probe_enable_partitions(probe, 1);
    blkid_probe_set_partitions_flags(probe, BLKID_PARTS_MAGIC | BLKID_PARTS_FORCE_GPT);
    return probe;
}

static const char *value_of(blkid_probe probe, const char *name)
{
    const char *value = NULL;
    return blkid_probe_lookup_value(probe, name, &value, NULL) == 0 ? value : NULL;
}

static bool sector_is_random(int descriptor, uint64_t offset_bytes)
{
    unsigned char sector[SECTOR_BYTES];
    unsigned counts[256] = {0};
    off_t start = (off_t)(offset_bytes - offset_bytes % SECTOR_BYTES);
    if (pread(descriptor, sector, sizeof sector, start) != sizeof sector)
        return false;
    for (size_t i = 0; i < sizeof sector; i++) {
        if (++counts[sector[i]] > MOST_EQUAL_RANDOM_BYTES)
            return false;
    }
    return true;
}

/* NTFS and exFAT end their boot sector with the mark of a DOS partition table. With no entry before
 * it, it is a part of the file system and no table. */
static void hide_boot_mark(blkid_probe probe, int descriptor)
{
    static const unsigned char no_entries[DOS_ENTRIES_BYTES];
    unsigned char entries[DOS_ENTRIES_BYTES];
    if (pread(descriptor, entries, sizeof entries, DOS_ENTRIES_AT) != sizeof entries)
        return;
    if (memcmp(entries, no_entries, sizeof entries) == 0)
        blkid_probe_hide_range(probe, DOS_ENTRIES_AT + DOS_ENTRIES_BYTES, DOS_MARK_BYTES);
}

/* Notes the probe's present find, then hides it so that backup copies come to light. */
static json_t *take_find(blkid_probe probe, int descriptor)
{
    bool table = value_of(probe, "TYPE") == NULL;
    const char *type = value_of(probe, table ? "PTTYPE" : "TYPE");
    const char *offset = value_of(probe, table ? "PTMAGIC_OFFSET" : "SBMAGIC_OFFSET");
    uint64_t offset_bytes = offset != NULL ? strtoull(offset, NULL, 10) : 0;
    size_t magic_bytes = 0;
    blkid_probe_lookup_value(probe, table ? "PTMAGIC" : "SBMAGIC", NULL, &magic_bytes);
    bool located = offset != NULL && magic_bytes > 0;

    json_t *signature = json_object();
    json_set_text(signature, "type", type != NULL ? type : "unknown");
    json_set_text(signature, "uuid", value_of(probe, table ? "PTUUID" : "UUID"));
    json_set_text(signature, "label", value_of(probe, "LABEL"));
    json_set_count(signature, "offset", offset_bytes);
    json_set_flag(signature, "table", table);
    /* fdisk keeps the rest of the sector, and libblkid checks too much of its table for chance. */
    bool from_fdisk = text_equal(type, "dos") || text_equal(type, "PMBR");
    json_set_flag(signature, "by_chance",
                  located && magic_bytes <= LONGEST_CHANCE_MAGIC_BYTES && !from_fdisk &&
                      sector_is_random(descriptor, offset_bytes));
    if (text_equal(type, "ntfs") || text_equal(type, "exfat"))
        hide_boot_mark(probe, descriptor);
    if (located && blkid_probe_hide_range(probe, offset_bytes, magic_bytes) == 0)
        blkid_probe_step_back(probe);
    return signature;
}

json_t *signatures_probe(int descriptor, struct error *error)
{
    CLEANUP(probe_release) blkid_probe probe = probe_new(descriptor, error);
    if (probe == NULL)
        return NULL;
    json_auto_t *found = json_array();
    int outcome;
    while ((outcome = blkid_do_probe(probe)) == 0 && json_array_size(found) < MOST_SIGNATURES)
        json_array_append_new(found, take_find(probe, descriptor));
    if (outcome == 1)
        return json_incref(found);
    error_write(error, ERROR_SYSTEM, "it cannot be searched for signatures: a read failed");
    return NULL;
}

bool signatures_wipe(int descriptor, struct error *error)
{
    CLEANUP(probe_release) blkid_probe probe = probe_new(descriptor, error);
    if (probe == NULL)
        return false;
    for (int count = 0; count < MOST_SIGNATURES && blkid_do_probe(probe) == 0; count++) {
        if (blkid_do_wipe(probe, 0) != 0)
            return error_from_errno(error, errno, "its old signatures cannot be erased");
    }
    return true;
}

char *signature_describe(const json_t *signature)
{
    const char *type = json_get_text_or_empty(signature, "type");
    const char *label = json_get_text(signature, "label");
    if (json_get_flag(signature, "table"))
        return text_format("a partition table (%s)", type);
    return label != NULL ? text_format("data (%s, labelled \"%s\")", type, label)
                         : text_format("data (%s)", type);
}
