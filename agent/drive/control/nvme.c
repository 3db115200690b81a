#include "agent/drive/control/nvme.h"

#include <endian.h>
#include <errno.h>
#include <libnvme.h>
#include <math.h>
#include <stdalign.h>

/* A secure erase can take far longer than the driver's default of a minute. */
enum { FORMAT_TIMEOUT_MS = 2 * 60 * 60 * 1000, PAGE_BYTES = 4096 };
enum { ZERO_C_IN_CENTI_KELVIN = 27315, COLDEST_CENTI_C = -6000, HOTTEST_CENTI_C = 20000 };

/* libnvme gives -1 if a command could not be sent, and the drive's status if it refused it. */
static bool check(int status, const char *what, struct error *error)
{
    if (status < 0)
        return error_from_errno(error, errno, "%s", what);
    if (status == 0)
        return true;
    return error_set(error, ERROR_SYSTEM, "%s: %s", what, nvme_status_to_string(status, false));
}

static bool check_other_namespaces(int descriptor, const struct nvme_id_ctrl *controller,
                                   uint32_t own, struct error *error)
{
    bool erases_all =
        (controller->fna & (NVME_CTRL_FNA_FMT_ALL_NAMESPACES | NVME_CTRL_FNA_SEC_ALL_NAMESPACES));
    if (!erases_all || le32toh(controller->nn) == 1)
        return true;
    /* Namespaces that are not attached here would go too. */
    alignas(PAGE_BYTES) struct nvme_ns_list list = {0};
    int status = le16toh(controller->oacs) & NVME_CTRL_OACS_NS_MGMT
                     ? nvme_identify_allocated_ns_list(descriptor, 0, &list)
                     : nvme_identify_active_ns_list(descriptor, 0, &list);
    if (!check(status, "cannot list the drive's namespaces", error))
        return false;
    if (le32toh(list.ns[0]) == own && list.ns[1] == 0)
        return true;
    return error_set(error, ERROR_CONFLICT,
                     "the purge was refused: it would erase the drive's other namespaces too");
}

static int format_as_it_is(int descriptor, uint32_t id, const struct nvme_id_ns *namespace)
{
    struct nvme_format_nvm_args format = {
        .args_size = sizeof format,
        .fd = descriptor,
        .timeout = FORMAT_TIMEOUT_MS,
        .nsid = id,
        .ses = NVME_FORMAT_SES_USER_DATA_ERASE,
        .lbaf = namespace->flbas & NVME_NS_FLBAS_LOWER_MASK,
        .lbafu = (namespace->flbas & NVME_NS_FLBAS_HIGHER_MASK) >> 5,
        .mset = (namespace->flbas & NVME_NS_FLBAS_META_EXT) != 0,
        .pi = namespace->dps & NVME_NS_DPS_PI_MASK,
        .pil = (namespace->dps & NVME_NS_DPS_PI_FIRST) != 0,
    };
    return nvme_format_nvm(&format);
}

enum drive_purge nvme_purge(int descriptor, const struct disk *disk, struct error *error)
{
    alignas(PAGE_BYTES) struct nvme_id_ctrl controller = {0};
    alignas(PAGE_BYTES) struct nvme_id_ns namespace = {0};
    uint32_t id = (uint32_t)disk->namespace_id;
    if (!check(nvme_identify_ctrl(descriptor, &controller), "cannot identify the drive", error) ||
        !check(nvme_identify_ns(descriptor, id, &namespace), "cannot identify the drive", error))
        return DRIVE_PURGE_FAILED;
    if ((le16toh(controller.oacs) & NVME_CTRL_OACS_FORMAT) == 0)
        return DRIVE_PURGE_UNSUPPORTED;
    if (!check_other_namespaces(descriptor, &controller, id, error))
        return DRIVE_PURGE_FAILED;
    int status = format_as_it_is(descriptor, id, &namespace);
    /* Drives that have no secure erase, or that the firmware of the board has locked, say no. */
    if (status > 0 && !check(status, "the drive refused to format", error))
        return DRIVE_PURGE_UNSUPPORTED;
    return check(status, "the format failed", error) ? DRIVE_PURGED : DRIVE_PURGE_FAILED;
}

bool nvme_lacks_write_cache(int descriptor)
{
    alignas(PAGE_BYTES) struct nvme_id_ctrl controller = {0};
    if (nvme_identify_ctrl(descriptor, &controller) != 0)
        return false;
    return (controller.vwc & NVME_CTRL_VWC_PRESENT) == 0;
}

bool nvme_read_write_cache(int descriptor, bool *enabled)
{
    uint32_t value = 0;
    bool known =
        nvme_get_features_volatile_wc(descriptor, NVME_GET_FEATURES_SEL_CURRENT, &value) == 0;
    *enabled = (value & 1) != 0;
    return known;
}

bool nvme_change_write_cache(int descriptor, bool enabled)
{
    uint32_t result = 0;
    return nvme_set_features_volatile_wc(descriptor, enabled, false, &result) == 0;
}

/* A sensor that the drive lacks reads 0, or on some drives all ones. */
static void add_sensor(struct drive_heat *heat, unsigned kelvin)
{
    int centi_c = (int)kelvin * 100 - ZERO_C_IN_CENTI_KELVIN;
    if (centi_c >= COLDEST_CENTI_C && centi_c <= HOTTEST_CENTI_C &&
        heat->sensor_count < SAMPLE_MAX_SENSORS)
        heat->centi_c[heat->sensor_count++] = (int16_t)centi_c;
}

bool nvme_read_heat(int descriptor, struct drive_heat *heat)
{
    alignas(PAGE_BYTES) struct nvme_smart_log log = {0};
    if (nvme_get_log_smart(descriptor, NVME_NSID_ALL, true, &log) != 0)
        return false;
    *heat = (struct drive_heat){.has_counters = true};
    heat->throttle_count = (uint64_t)le32toh(log.thm_temp1_trans_count) +
                           le32toh(log.thm_temp2_trans_count) + le32toh(log.warning_temp_time) +
                           le32toh(log.critical_comp_time);
    add_sensor(heat, log.temperature[0] | log.temperature[1] << 8);
    bool has_main_sensor = heat->sensor_count > 0;
    for (size_t i = 0; has_main_sensor && i < COUNT_OF(log.temp_sensor); i++)
        add_sensor(heat, le16toh(log.temp_sensor[i]));
    return true;
}

double nvme_read_warning_c(int descriptor)
{
    alignas(PAGE_BYTES) struct nvme_id_ctrl controller = {0};
    if (nvme_identify_ctrl(descriptor, &controller) != 0 || controller.wctemp == 0)
        return NAN;
    return round(le16toh(controller.wctemp) - ZERO_C_IN_CENTI_KELVIN / 100.0);
}
