/* A figure from a table of another lab's or program's results. It is only ever imported. */
#include "daemon/method/kind.h"

static const struct metric_spec value = {"value", "Result", METRIC_COUNT, NOT_RANKED, .main = true};

const struct kind external_kind = {
    .title = "Outside results",
    .metrics = METRICS(&value),
    .layout = {.unit_in_point = true},
};
