/* What a test can report. Each metric and verdict is declared once, as an object, and code names it
 * by its address, so that the compiler finds a misspelt one. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum metric_unit {
    METRIC_IOPS,
    METRIC_BYTES_PER_S,
    METRIC_BYTES,
    METRIC_NS,
    METRIC_SECONDS,
    METRIC_PERCENT,
    METRIC_CELSIUS,
    METRIC_RATIO,
    METRIC_COUNT,
};

enum metric_direction { HIGHER_IS_BETTER, LOWER_IS_BETTER, NOT_RANKED };

/* The part of a drive's score that a headline figure counts towards. */
enum score_part {
    SCORE_NONE,
    SCORE_READS,
    SCORE_WRITES,
    SCORE_MIXED,
    SCORE_SUSTAINED_WRITES,
    SCORE_FILES,
    SCORE_APPLICATIONS,
    SCORE_PARTS,
};

/* "reads", "sustained-writes"; NULL for SCORE_NONE. */
extern const char *const score_part_names[SCORE_PARTS];

/* The member `key` of that item of details[list] whose member `tag` is `word`. */
struct detail_place {
    const char *list, *tag, *word, *key;
};

struct metric_spec {
    const char *name, *title;
    enum metric_unit unit;
    enum metric_direction direction;
    bool main;          /* shown where there is room for only a few */
    bool occasional;    /* most results lack it, so it has a row only where some run has it */
    bool aside;         /* left out of its test's own table */
    const char *absent; /* what it means to lack it, unless the analysis gives another reason */
    const char *zero;   /* if 0 means that there is no such thing to rank: the reason */
    bool detail;        /* the API has it among the details: under its name, or at this place */
    struct detail_place place;
    enum score_part score_part;
    const char *phrase; /* of a headline figure, to follow "The fastest" or "The largest" */
    /* It is this volume as a share of the drive's rated endurance, worked out as it is read. */
    const struct metric_spec *share_of_rating;
};

struct verdict_word {
    const char *name; /* for programs; NULL ends the table */
    const char *title;
    bool fails;           /* the drive's acceptance */
    const char *weakness; /* a sentence for the conclusions, if it is one */
};

struct verdict_spec {
    const char *name, *title;
    const struct verdict_word *words;
};

/* Any verdict may be this. */
extern const struct verdict_word verdict_undecided;

/* For the lists in a kind's declaration. */
#define METRICS(...) ((const struct metric_spec *const[]){__VA_ARGS__, NULL})
#define VERDICTS(...) ((const struct verdict_spec *const[]){__VA_ARGS__, NULL})

/* NULL if the verdict has no such word. */
const struct verdict_word *verdict_find_word(const struct verdict_spec *verdict, const char *name);
/* "B/s", "ns": the unit of the stored values. */
const char *metric_base_unit(enum metric_unit unit);
/* "higher", "lower" or NULL. */
const char *metric_better_word(enum metric_direction direction);
