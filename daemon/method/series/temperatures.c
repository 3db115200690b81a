#include "daemon/method/series/temperatures.h"

#include <math.h>

#include "proto/clock.h"

struct temperatures temperatures_of(const struct step_record *step)
{
    struct temperatures found = {0};
    double highest_c = NAN;
    for (size_t i = 0; step != NULL && i < step->samples.count; i++) {
        const struct sample *sample = &step->samples.items[i];
        double celsius = sample_temperature_c(sample);
        highest_c = fmax(highest_c, celsius);
        if (!isnan(celsius))
            *ARRAY_APPEND(found.items, found.count) =
                (struct temperature){(double)sample->end_ns / NS_PER_S, celsius, highest_c};
    }
    double sum = 0;
    for (size_t later = 1; later <= found.count; later++) {
        struct temperature *reading = &found.items[found.count - later];
        sum += reading->celsius;
        reading->later_mean_c = sum / (double)later;
    }
    return found;
}

void temperatures_free(struct temperatures *temperatures)
{
    free(TAKE(temperatures->items));
}

static size_t count_before(const struct temperatures *temperatures, double seconds)
{
    size_t low = 0, high = temperatures->count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (temperatures->items[middle].seconds < seconds)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

double temperatures_highest_before(const struct temperatures *temperatures, double seconds)
{
    size_t count = count_before(temperatures, seconds);
    return count > 0 ? temperatures->items[count - 1].highest_c : NAN;
}

double temperatures_highest_near(const struct temperatures *temperatures, double seconds,
                                 double reach_s)
{
    double highest_c = NAN;
    for (size_t i = count_before(temperatures, seconds - reach_s); i < temperatures->count; i++) {
        if (temperatures->items[i].seconds > seconds + reach_s)
            break;
        highest_c = fmax(highest_c, temperatures->items[i].celsius);
    }
    return highest_c;
}

double temperatures_mean_after(const struct temperatures *temperatures, double seconds)
{
    size_t first = count_before(temperatures, seconds);
    return first < temperatures->count ? temperatures->items[first].later_mean_c : NAN;
}

double temperatures_peak(const struct temperatures *temperatures)
{
    return temperatures_highest_before(temperatures, INFINITY);
}
