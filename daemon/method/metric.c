#include "daemon/method/metric.h"

#include "proto/text.h"

const struct verdict_word verdict_undecided = {"undecided", "undecided"};

const char *const score_part_names[SCORE_PARTS] = {
    [SCORE_READS] = "reads", [SCORE_WRITES] = "writes",
    [SCORE_MIXED] = "mixed", [SCORE_SUSTAINED_WRITES] = "sustained-writes",
    [SCORE_FILES] = "files", [SCORE_APPLICATIONS] = "applications",
};

const struct verdict_word *verdict_find_word(const struct verdict_spec *verdict, const char *name)
{
    for (const struct verdict_word *word = verdict->words; word->name != NULL; word++)
        if (text_equal(word->name, name))
            return word;
    return text_equal(name, verdict_undecided.name) ? &verdict_undecided : NULL;
}

const char *metric_base_unit(enum metric_unit unit)
{
    static const char *const names[] = {
        [METRIC_IOPS] = "IOPS",  [METRIC_BYTES_PER_S] = "B/s", [METRIC_BYTES] = "B",
        [METRIC_NS] = "ns",      [METRIC_SECONDS] = "s",       [METRIC_PERCENT] = "%",
        [METRIC_CELSIUS] = "°C", [METRIC_RATIO] = "×",         [METRIC_COUNT] = "",
    };
    return names[unit];
}

const char *metric_better_word(enum metric_direction direction)
{
    if (direction == NOT_RANKED)
        return NULL;
    return direction == HIGHER_IS_BETTER ? "higher" : "lower";
}
