/* The steady-state rule, for a figure that is measured once a round. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* As shares of the window's mean. */
struct excursion {
    double range, slope;
};

/* Of the STEADY_WINDOW_ROUNDS figures that start here. */
struct excursion rounds_excursion(const double *window);
bool rounds_are_steady(const double *window);
