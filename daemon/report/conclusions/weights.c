#include "daemon/report/conclusions/weights.h"

#include <stdlib.h>
#include <string.h>

#include "proto/text.h"

#define LEAST_WEIGHT 0.001
#define MOST_WEIGHT 1000.0

const char *score_part_title(enum score_part part)
{
    static const char *const titles[SCORE_PARTS] = {
        [SCORE_READS] = "Reads",       [SCORE_WRITES] = "Writes",
        [SCORE_MIXED] = "Mixed loads", [SCORE_SUSTAINED_WRITES] = "Sustained writes",
        [SCORE_FILES] = "Files",       [SCORE_APPLICATIONS] = "Applications",
    };
    return titles[part];
}

static enum score_part find_part(const char *name, struct error *error)
{
    const char *names[SCORE_PARTS] = {0};
    for (enum score_part part = SCORE_READS; part < SCORE_PARTS; part++) {
        if (text_equal(score_part_names[part], name))
            return part;
        names[part - SCORE_READS] = score_part_names[part];
    }
    AUTO_FREE char *choices = text_join_words(names);
    error_write(error, ERROR_INVALID, "weights: \"%.60s\" is not one of %s", name, choices);
    return SCORE_NONE;
}

static bool parse_weight(const char *name, const char *text, double *weight, struct error *error)
{
    char *end = NULL;
    if (text != NULL)
        *weight = strtod(text, &end);
    bool is_number = end != text && *end == '\0';
    if (is_number && (*weight == 0 || (*weight >= LEAST_WEIGHT && *weight <= MOST_WEIGHT)))
        return true;
    return error_set(error, ERROR_INVALID,
                     "weights: give %s 0, or a number from %g to %g, as in %s:1.5", name,
                     LEAST_WEIGHT, MOST_WEIGHT, name);
}

bool weights_parse(const char *text, struct weights *weights, struct error *error)
{
    bool named[SCORE_PARTS] = {0};
    for (enum score_part part = SCORE_READS; part < SCORE_PARTS; part++)
        weights->of_part[part] = 1;
    AUTO_FREE char *copy = memory_copy_text(text != NULL ? text : "");
    for (char *rest = copy, *item; (item = strsep(&rest, ",")) != NULL;) {
        item += strspn(item, " ");
        if (item[0] == '\0')
            continue;
        const char *name = strsep(&item, ":=");
        enum score_part part = find_part(name, error);
        if (part == SCORE_NONE)
            return false;
        if (named[part])
            return error_set(error, ERROR_INVALID, "weights: %s is given twice", name);
        named[part] = true;
        if (!parse_weight(name, item, &weights->of_part[part], error))
            return false;
    }
    for (enum score_part part = SCORE_READS; part < SCORE_PARTS; part++)
        if (weights->of_part[part] > 0)
            return true;
    return error_set(error, ERROR_INVALID, "weights: at least one must be above 0");
}
