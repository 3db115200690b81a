/* The streams of a workload as a suite writes them. Parsed, they are a list of objects in which
 * each value has one spelling, as in settings.h. */
#pragma once

#include "daemon/method/settings.h"

/* For a setting_spec. */
json_t *streams_parse(const struct node *list, struct error *error);

/* How many points their lists of rates give; 1 without any. */
size_t streams_count_points(const json_t *streams);
/* The first whose rate is a list, or NULL. */
const json_t *streams_find_swept(const json_t *streams);

struct rate {
    uint64_t ios_per_s, bytes_per_s; /* one at most */
};

/* These read parsed values, and give zeros for NULL. */
struct rate stream_read_rate(const json_t *rate);
/* Without parts for a single size. */
struct mix stream_read_sizes(const json_t *block);
/* With a last zone for the rest of the space, if there is any. */
struct mix stream_read_zones(const json_t *hot);
/* Of its reads and its writes. */
uint64_t stream_largest_block(const json_t *stream);
