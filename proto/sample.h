/* What a drive completed in one interval of a step. A step's samples touch end to end from 0 to its
 * length, and add up to its totals; the last one may be shorter or longer than the rest. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "proto/buffer.h"
#include "proto/error.h"

enum { SAMPLE_MAX_SENSORS = 9 };

struct sample {
    uint64_t end_ns; /* from the start of the step */
    uint64_t interval_ns;
    uint64_t read_ios, write_ios;
    uint64_t read_bytes, write_bytes;
    uint64_t latency_sum_ns, latency_p99_ns, latency_max_ns; /* all 0 if none was timed */
    uint8_t sensor_count;                                    /* 0 without a reading */
    int16_t temperatures_centi_c[SAMPLE_MAX_SENSORS];        /* the drive's main figure first */
    uint8_t stream; /* within the agent: which of the steps that run together it is of */
};

/* Both are NaN if nothing is known. */
struct low_high {
    float lowest, highest;
};

/* Of the samples that were merged into one. */
struct extremes {
    struct low_high bytes_per_s, iops, latency_mean_ns, temperature_c;
};

/* Starts as {0}. The declaring scope owns it. */
struct series {
    struct sample *items;
    size_t count;
    struct extremes *extremes; /* one for each, if they are merged (sample_merge.h); else NULL */
};

#define AUTO_SERIES CLEANUP(series_free)

double sample_bytes_per_s(const struct sample *sample);
double sample_iops(const struct sample *sample);
/* Each is NaN where there is nothing to tell. */
double sample_latency_mean_ns(const struct sample *sample);
double sample_temperature_c(const struct sample *sample);

/* About 20 bytes a sample. The packed form is sent and stored: it must never change. */
void samples_pack(const struct sample *samples, size_t count, struct buffer *out);
/* Appends to the series. */
bool samples_unpack(const void *data, size_t size, struct series *series, struct error *error);
void series_free(struct series *series);
