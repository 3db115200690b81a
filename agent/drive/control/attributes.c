#include "agent/drive/control/attributes.h"

#include <math.h>

#include "proto/text.h"
#include "proto/units.h"

enum reading {
    RAW,
    RAW_SECTORS,
    LEFT,     /* the normalised value, which counts down from 100 */
    NOT_LEFT, /* 100 less that */
};

/* An attribute's number means something else to each maker, so these go by the names in smartctl's
 * database of models. The first row that a drive has for a value wins. */
static const struct meaning {
    const char *value;
    enum reading reading;
    double scale;
    const char *attributes[8];
} meanings[] = {
    {"written_bytes", RAW, 32 * MIB, {"Host_Writes_32MiB"}},
    {"written_bytes", RAW, GIB, {"Host_Writes_GiB", "Lifetime_Writes_GiB", "Total_Writes_GiB"}},
    {"written_bytes", RAW, MIB, {"Host_Writes_MiB"}},
    {"written_bytes", RAW_SECTORS, 1, {"Total_LBAs_Written"}},
    {"read_bytes", RAW, 32 * MIB, {"Host_Reads_32MiB"}},
    {"read_bytes", RAW, GIB, {"Host_Reads_GiB", "Lifetime_Reads_GiB", "Total_Reads_GiB"}},
    {"read_bytes", RAW, MIB, {"Host_Reads_MiB"}},
    {"read_bytes", RAW_SECTORS, 1, {"Total_LBAs_Read"}},
    {"flash_written_bytes", RAW, 32 * MIB, {"NAND_Writes_32MiB", "Flash_Writes_32MiB"}},
    {"flash_written_bytes",
     RAW,
     GIB,
     {"NAND_Writes_1GiB", "NAND_Writes_GiB", "Flash_Writes_GiB", "Total_NAND_Writes_GiB"}},
    {"percent_used",
     NOT_LEFT,
     1,
     {"SSD_Life_Left", "Percent_Lifetime_Remain", "Remaining_Lifetime_Perc",
      "Media_Wearout_Indicator", "Wear_Leveling_Count"}},
    {"spare_percent", LEFT, 1, {"Available_Reservd_Space", "Perc_Avail_Resrvd_Space"}},
    {"media_errors", RAW, 1, {"Reported_Uncorrect", "Uncorrectable_Error_Cnt"}},
    {"reallocated_blocks",
     RAW,
     1,
     {"Reallocated_Sector_Ct", "Retired_Block_Count", "Reallocate_NAND_Blk_Cnt",
      "Reallocated_Event_Count"}},
    {"pending_sectors", RAW, 1, {"Current_Pending_Sector", "Pending_Sector_Count"}},
    {"program_failures",
     RAW,
     1,
     {"Program_Fail_Count", "Program_Fail_Cnt_Total", "Program_Fail_Cnt"}},
    {"erase_failures", RAW, 1, {"Erase_Fail_Count", "Erase_Fail_Count_Total", "Erase_Fail_Cnt"}},
    {"link_errors", RAW, 1, {"UDMA_CRC_Error_Count", "SATA_CRC_Error_Count", "CRC_Error_Count"}},
    {"unsafe_shutdowns",
     RAW,
     1,
     {"Unsafe_Shutdown_Count", "Unexpect_Power_Loss_Ct", "POR_Recovery_Count"}},
};

/* From its text, which leaves out the other fields that some attributes pack into it. */
static double raw_value(const json_t *attribute)
{
    const char *raw = json_get_text_or_empty(json_object_get(attribute, "raw"), "string");
    char *end = NULL;
    uint64_t value = strtoull(raw, &end, text_starts_with(raw, "0x") ? 16 : 10);
    return end != raw ? (double)value : NAN;
}

static const json_t *find_attribute(const json_t *table, const char *const names[])
{
    for (; *names != NULL; names++)
        for (size_t i = 0; i < json_array_size(table); i++)
            if (text_equal(json_get_text(json_array_get(table, i), "name"), *names))
                return json_array_get(table, i);
    return NULL;
}

static double read_meaning(const struct meaning *meaning, const json_t *attribute,
                           double sector_bytes)
{
    if (meaning->reading == RAW)
        return raw_value(attribute) * meaning->scale;
    if (meaning->reading == RAW_SECTORS)
        return raw_value(attribute) * sector_bytes;
    /* Some makers count down from 200 or 253, which is no percentage. */
    double left = json_get_number(attribute, "value");
    if (left > 100)
        return NAN;
    return meaning->reading == LEFT ? left : 100 - left;
}

void attributes_add_values(json_t *values, const json_t *report)
{
    const json_t *table = json_object_get(json_object_get(report, "ata_smart_attributes"), "table");
    for (size_t i = 0; i < json_array_size(table); i++) {
        const json_t *attribute = json_array_get(table, i);
        AUTO_FREE char *name = text_format("ata_%.0f_%s", json_get_number(attribute, "id"),
                                           json_get_text_or_empty(attribute, "name"));
        if (!isnan(raw_value(attribute)))
            json_set_number(values, name, raw_value(attribute));
    }
    /* For any other model smartctl's names are guesses. */
    if (!json_get_flag(report, "in_smartctl_database"))
        return;
    double sector_bytes = json_get_number(report, "logical_block_size");
    for (const struct meaning *at = meanings; at < meanings + COUNT_OF(meanings); at++) {
        const json_t *attribute = find_attribute(table, at->attributes);
        if (attribute == NULL || json_object_get(values, at->value) != NULL)
            continue;
        double value = read_meaning(at, attribute, sector_bytes);
        if (!isnan(value))
            json_set_number(values, at->value, value);
    }
}
