/* What one made-up drive sends: the records of its job, or the same samples for InfluxDB. */
#pragma once

#include "proto/json.h"

/* Each record is followed by a comma. */
struct stream {
    unsigned number;
    uint64_t job, seq, step;
    bool measuring;
    uint64_t samples;
};

/* All steps pass at once, up to a measured one, which never ends. */
void stream_start_job(struct stream *stream, const json_t *order, struct buffer *records);
/* One sample a record, as an agent makes them at the usual interval. */
void stream_add_record(struct stream *stream, struct buffer *records);
void stream_add_line(struct stream *stream, struct buffer *lines);
