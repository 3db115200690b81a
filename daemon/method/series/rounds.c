#include "daemon/method/series/rounds.h"

#include <math.h>

#include "daemon/method/thresholds.h"

struct excursion rounds_excursion(const double *window)
{
    const double middle = (STEADY_WINDOW_ROUNDS - 1) / 2.0;
    double mean = 0, lowest = INFINITY, highest = 0, moment = 0, spread = 0;
    for (int round = 0; round < STEADY_WINDOW_ROUNDS; round++) {
        mean += window[round] / STEADY_WINDOW_ROUNDS;
        lowest = fmin(lowest, window[round]);
        highest = fmax(highest, window[round]);
        moment += (round - middle) * window[round];
        spread += (round - middle) * (round - middle);
    }
    double fitted_rise = moment / spread * (STEADY_WINDOW_ROUNDS - 1);
    return (struct excursion){(highest - lowest) / mean, fitted_rise / mean};
}

bool rounds_are_steady(const double *window)
{
    struct excursion excursion = rounds_excursion(window);
    return excursion.range <= STEADY_RANGE && fabs(excursion.slope) <= STEADY_SLOPE;
}
