/* Probability distributions, from Boost.Math. An argument outside the domain gives NaN. */
#pragma once

#ifdef __cplusplus
extern "C" {
#endif

/* The chance that Student's t lies further from 0 than this, on either side. */
double student_tails(double t, double freedom);
/* The t that is exceeded, on either side, with this chance. */
double student_critical(double chance, double freedom);
/* Likewise for the standard normal distribution. */
double normal_critical(double chance);

#ifdef __cplusplus
}
#endif
