/* A step's samples as running totals, so that the speed of any span is one division. Samples are
 * counted from 0, and a span runs from one sample up to, but without, another. */
#pragma once

#include "daemon/method/method.h"
#include "daemon/stats/sorting.h"

/* A moment in a step, which may lie inside a sample. */
struct place {
    double seconds, bytes;
};

struct span {
    size_t from, to;
};

/* Owns its places, and borrows the step's name. */
struct curve {
    const char *step;
    struct place *places; /* count + 1: where each sample starts, and the end */
    size_t count;
    double request_bytes;
};

#define AUTO_CURVE CLEANUP(curve_free)

/* Empty for NULL. A short last sample, whose speed would say little, joins the one before it. */
struct curve curve_of(const struct step_record *step);
void curve_free(struct curve *curve);

struct place curve_end(const struct curve *curve);
double curve_seconds(const struct curve *curve, struct span span);
/* NaN for an empty span, here and below. */
double curve_speed(const struct curve *curve, struct span span);
double curve_sample_speed(const struct curve *curve, size_t sample);
double speed_between(struct place from, struct place to);

struct place curve_at_seconds(const struct curve *curve, double seconds);
struct place curve_at_bytes(const struct curve *curve, double bytes);
/* The samples that lie wholly between two places. */
struct span curve_span(const struct curve *curve, struct place from, struct place to);
/* Where in the span the speed went from high to low: the one place that explains its volume. */
struct place curve_edge(const struct curve *curve, struct span span, double high, double low);
/* How far the mean speed of so many samples strays upwards in this span, as a standard deviation.
 * It takes in slow wander, which sample-to-sample noise does not show, and leaves dips out. */
double curve_wander(const struct curve *curve, struct span span, size_t samples);

void curve_add_phase(const struct curve *curve, struct outcome *outcome, const char *name,
                     const char *title, struct place from, struct place to);
void curve_add_event(const struct curve *curve, struct outcome *outcome, const char *name,
                     const char *title, struct place place);

/* Of sorted values, at least one; the share is of 1. */
double values_quantile(const double *sorted, size_t count, double share);
