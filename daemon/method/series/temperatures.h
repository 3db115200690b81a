/* A step's readings of the drive's main temperature. What has no reading is NaN. */
#pragma once

#include "daemon/method/record.h"

struct temperature {
    double seconds, celsius;
    double highest_c;    /* up to and with this one */
    double later_mean_c; /* from this one on */
};

/* Owns its items. */
struct temperatures {
    struct temperature *items;
    size_t count;
};

#define AUTO_TEMPERATURES CLEANUP(temperatures_free)

/* Empty for NULL. */
struct temperatures temperatures_of(const struct step_record *step);
void temperatures_free(struct temperatures *temperatures);

double temperatures_highest_before(const struct temperatures *temperatures, double seconds);
double temperatures_highest_near(const struct temperatures *temperatures, double seconds,
                                 double reach_s);
double temperatures_mean_after(const struct temperatures *temperatures, double seconds);
double temperatures_peak(const struct temperatures *temperatures);
