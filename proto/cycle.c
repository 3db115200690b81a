#include "proto/cycle.h"

#include <math.h>

#include "proto/clock.h"

const char *const cycle_end_names[] = {[CYCLE_PREPARED] = "prepared",
                                       [CYCLE_DONE] = "done",
                                       [CYCLE_CUT_SHORT] = "cut-short",
                                       [CYCLE_FAILED] = "failed",
                                       [CYCLE_UNPLUGGED] = "unplugged",
                                       [CYCLE_DEATH] = "died",
                                       NULL};

const char *const cycle_health_names[CYCLE_HEALTH_VALUES] = {
    [CYCLE_WEAR_PERCENT] = "percent_used",   [CYCLE_SPARE_PERCENT] = "spare_percent",
    [CYCLE_MEDIA_ERRORS] = "media_errors",   [CYCLE_REALLOCATED_BLOCKS] = "reallocated_blocks",
    [CYCLE_HOST_BYTES] = "written_bytes",    [CYCLE_FLASH_BYTES] = "flash_written_bytes",
    [CYCLE_TEMPERATURE_C] = "temperature_c",
};

struct cycle cycle_start(void)
{
    struct cycle start = {0};
    for (int value = 0; value < CYCLE_HEALTH_VALUES; value++)
        start.health[value] = NAN;
    return start;
}

struct cycle cycle_follow(const struct cycle *previous, enum cycle_end end, int64_t ended_ms)
{
    struct cycle next = *previous;
    next.entry++;
    next.end = end;
    next.ended_ms = ended_ms;
    next.damaged_bytes = 0;
    next.trouble = NULL;
    return next;
}

double cycle_bytes_per_s(const struct cycle *cycle, const struct cycle *earlier)
{
    if (cycle->load_ns <= earlier->load_ns)
        return NAN;
    double seconds = (double)(cycle->load_ns - earlier->load_ns) / NS_PER_S;
    return (double)(cycle->load_bytes - earlier->load_bytes) / seconds;
}

json_t *cycle_health_to_json(const struct cycle *cycle)
{
    json_t *values = json_object();
    for (int which = 0; which < CYCLE_HEALTH_VALUES; which++)
        if (!isnan(cycle->health[which]))
            json_set_number(values, cycle_health_names[which], cycle->health[which]);
    return values;
}

void cycle_free(struct cycle *cycle)
{
    json_decref(TAKE(cycle->trouble));
}

void cycle_list_free(struct cycle_list *list)
{
    for (size_t i = 0; i < list->count; i++)
        cycle_free(&list->items[i]);
    free(list->items);
    *list = (struct cycle_list){0};
}
