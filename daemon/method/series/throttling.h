/* Finds where heat slowed a load: a fall in speed, with evidence from the temperature or from the
 * drive's counters. */
#pragma once

#include "daemon/method/series/curve.h"

/* Rising in certainty. */
enum heat_evidence {
    HEAT_NONE,
    HEAT_UNCLEAR, /* the speed fell, and heat may be why */
    HEAT_COUNTED, /* the drive counted throttling, but no fall shows it */
    HEAT_LIKELY,  /* a fall from heat, unless a later one is surer: a cache may end on the way up */
    HEAT_SURE,
};

struct throttling {
    enum heat_evidence evidence;
    struct place start; /* of the fall */
    double celsius;     /* there; NaN without a reading */
    /* The rest only if it has_set_in. */
    double before_bytes_per_s; /* of the last stage before it */
    double held_bytes_per_s;   /* while it is throttled */
    bool on_and_off;
};

extern const struct metric_spec metric_unthrottled, metric_throttled, metric_throttle_after;

/* For the list of a kind that judges throttling itself. */
#define THROTTLING_METRICS &metric_unthrottled, &metric_throttled, &metric_throttle_after
#define DOES_NOT_THROTTLE "Does not throttle"
#define NO_FALL_SHOWS "Counted throttling, but no fall shows it"

/* The level held is looked for until this volume. */
struct throttling throttling_find(const struct step_record *step, const struct curve *curve,
                                  double until_bytes);
bool throttling_has_set_in(const struct throttling *throttling);
/* The samples before it set in, or all. It borrows the curve's places. */
struct curve throttling_cut_curve(const struct throttling *throttling, const struct curve *curve);
/* Whether the drive had cooled well below the temperature at which it throttled, by this time. */
bool throttling_is_over(const struct throttling *throttling, const struct step_record *step,
                        double from_s);

/* Its moment, and those of THROTTLING_METRICS that the kind has. */
void throttling_mark(const struct throttling *throttling, const struct curve *curve,
                     struct outcome *outcome);
/* "after 2 min, at 75 °C, from 2,900 MiB/s to 1,450 MiB/s" */
void throttling_say(const struct throttling *throttling, struct outcome *outcome);
/* Marks and flags it, and adds a sentence. Nothing happens without evidence, or a second time. */
void throttling_report(const struct throttling *throttling, const struct curve *curve,
                       struct outcome *outcome);
/* Finds and reports it. Takes NULL. */
void throttling_examine(const struct step_record *step, struct outcome *outcome);
