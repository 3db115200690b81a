#include "agent/drive/kernel/inhibitor.h"

#include <errno.h>
#include <fcntl.h>
#include <systemd/sd-bus.h>

#include "agent/drive/kernel/sysfs.h"

enum { CALL_TIMEOUT_US = 5000000 };

static const char bus_socket[] = "run/dbus/system_bus_socket";

/* As all of sd-bus, it gives a negative errno on failure. */
static int connect_bus(const char *root, sd_bus **bus)
{
    int result = sd_bus_new(bus);
    if (result >= 0)
        result = sd_bus_set_address(*bus, path_format("unix:path=%s/%s", root, bus_socket).text);
    if (result >= 0)
        result = sd_bus_set_bus_client(*bus, true);
    if (result >= 0)
        result = sd_bus_set_method_call_timeout(*bus, CALL_TIMEOUT_US);
    if (result >= 0)
        result = sd_bus_start(*bus);
    return result;
}

static void explain(const sd_bus_error *refusal, int result, struct error *error)
{
    if (sd_bus_error_has_name(refusal, SD_BUS_ERROR_SERVICE_UNKNOWN) || result == -ENOENT)
        error_write(error, ERROR_NOT_FOUND, "logind is not running");
    else if (refusal->message != NULL)
        error_write(error, ERROR_SYSTEM, "logind refused: %s", refusal->message);
    else
        error_write_errno(error, -result, "logind cannot be reached");
}

int inhibitor_take(const char *root, const char *reason, struct error *error)
{
    CLEANUP(sd_bus_close_unrefp) sd_bus *bus = NULL;
    CLEANUP(sd_bus_message_unrefp) sd_bus_message *reply = NULL;
    CLEANUP(sd_bus_error_free) sd_bus_error refusal = SD_BUS_ERROR_NULL;
    int lock = -1;
    int result = connect_bus(root, &bus);
    if (result >= 0)
        result = sd_bus_call_method(bus, "org.freedesktop.login1", "/org/freedesktop/login1",
                                    "org.freedesktop.login1.Manager", "Inhibit", &refusal, &reply,
                                    "ssss", "sleep:idle:handle-lid-switch", "ssdlab-agent", reason,
                                    "block");
    if (result >= 0)
        result = sd_bus_message_read(reply, "h", &lock);
    if (result < 0) {
        explain(&refusal, result, error);
        return -1;
    }
    /* The reply owns that one. */
    int own = fcntl(lock, F_DUPFD_CLOEXEC, 0);
    if (own < 0)
        error_write_errno(error, errno, "cannot keep logind's lock");
    return own;
}
