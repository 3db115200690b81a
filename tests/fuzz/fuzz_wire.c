/* The small forms that cross the network: packed samples and histograms, orders, reports and paths.
 */
#include <assert.h>
#include <string.h>

#include "agent/drive/control/health.h"
#include "agent/steps/order.h"
#include "daemon/http/routes.h"
#include "proto/text.h"
#include "tests/fuzz/fuzz.h"

static void read_packed(const uint8_t *data, size_t size)
{
    static struct histogram histogram;
    struct error error;
    AUTO_SERIES struct series first = {0};
    AUTO_SERIES struct series second = {0};
    AUTO_BUFFER struct buffer packed = {0};
    if (histogram_unpack(data, size, &histogram, &error))
        assert(histogram_percentile(&histogram, 99) <= histogram.max_ns);
    if (!samples_unpack(data, size, &first, &error))
        return;
    samples_pack(first.items, first.count, &packed);
    bool read = samples_unpack(packed.data, packed.size, &second, &error);
    assert(read && second.count == first.count);
    for (size_t i = 0; i < first.count; i++)
        assert(memcmp(&first.items[i], &second.items[i], offsetof(struct sample, sensor_count)) ==
               0);
}

static void read_documents(const char *text, size_t size)
{
    struct error error;
    json_auto_t *json = json_parse(text, size, &error);
    CLEANUP(order_free) struct order order = {0};
    AUTO_STEP_REPORT struct step_report report = {0};
    json_decref(health_parse(text, size));
    if (json == NULL)
        return;
    order_read(json, &order, &error);
    step_report_from_json(json, &report, &error);
}

static void read_path(const char *text, size_t size)
{
    struct error error;
    struct call call;
    AUTO_BUFFER struct buffer allowed = {0};
    AUTO_FREE char *path = text_format("%.*s", (int)size, text);
    const struct route *route = route_find("GET", path, &allowed);
    free(route_decode(path, strlen(path), &error));
    call_init(&call, NULL);
    if (route != NULL)
        route_read_path(route, path, &call, &error);
    call_free(&call);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    AUTO_BUFFER struct buffer text = {0};
    buffer_add(&text, data, size);
    read_packed(data, size);
    read_documents(text.data, size);
    read_path(text.data, size);
    return 0;
}
