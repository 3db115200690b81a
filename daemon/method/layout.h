/* How a kind of test is shown. It is only a declaration: daemon/report draws it, and so knows no
 * kind. Every member may be left out, and every table ends with {0}. */
#pragma once

#include "daemon/method/results/result.h"

struct section_spec {
    const char *id, *title;
};

/* How the results of one test stand together. */
enum point_layout {
    POINTS_APART,   /* each has its own table, with all its figures */
    POINTS_ON_AXIS, /* those that differ in one of the axes share a table and a curve */
    POINTS_LISTED,  /* they share a table and bars; reads and writes apart */
};

/* A numeric member of the point. The key's ending gives its unit: _bytes, _ns or _percent. */
struct axis_spec {
    const char *key, *title;
};

/* A further table, with a column for each metric that some run has. */
struct table_spec {
    const char *ending; /* of its id */
    const char *detail; /* follows the test's title */
    const struct metric_spec *const *metrics;
    bool of_sweeps; /* only where several points share a table */
    bool of_mixes;  /* only the points that both read and write */
};

enum { MOST_BARS = 8 };

/* A chart of some figures of one result side by side, in place of the bars of its headlines. */
struct bars_spec {
    const char *ending, *detail;
    struct bar_spec {
        const struct metric_spec *metric;
        const char *label;
    } bars[MOST_BARS];
};

enum quantity {
    QUANTITY_NONE,
    QUANTITY_SPEED,
    QUANTITY_READ_SPEED,
    QUANTITY_WRITE_SPEED,
    QUANTITY_IOPS,
    QUANTITY_SMOOTH_IOPS, /* the mean of the 30 seconds around each sample */
    QUANTITY_LATENCY,
    QUANTITY_P99_LATENCY,
    QUANTITY_MAX_LATENCY,
    QUANTITY_TEMPERATURE,
};

enum abscissa { BY_TIME, BY_TIME_SINCE_TRIM, BY_VOLUME };

enum audience {
    EACH_DRIVE,
    SEVERAL_DRIVES,    /* in one chart, if there are several */
    ALL_DRIVES_ZOOMED, /* in one chart, up to twice the largest `zoom` */
};

/* A chart of the samples of the result's first measured step that is not idle. */
struct view_spec {
    enum audience audience;
    enum abscissa abscissa;
    enum quantity quantity;
    enum quantity second;        /* for each drive: drawn over the first, in the neutral colour */
    const char *ending, *detail; /* for several drives */
    const struct metric_spec *zoom;
};

/* Values that an analysis kept, in base units. The arena that it was asked for in owns them. */
struct sequence {
    const struct metric_spec *metric; /* what y is */
    double *x;                        /* NULL to count from 1 */
    double *y;
    size_t count;
};

/* A chart with a sequence for each drive. */
struct sequence_spec {
    const char *ending, *detail;
    const char *x_title;
    enum metric_unit x_unit;
    /* An empty one if the result has none. */
    struct sequence (*find)(const struct result *result, int variant, struct arena *arena);
    int variant;       /* tells it from others that have the same `find` */
    bool marks_rating; /* x is the volume written, on which the rated endurance has its place */
};

struct layout {
    /* By default a kind has one section, under its own name and title. `swept` is the key of the
     * axis, or NULL. */
    const struct section_spec *sections;
    const struct section_spec *(*choose_section)(const struct point *point, const char *swept);

    enum point_layout points;
    const struct axis_spec *axes; /* the one with the most values is taken; on a tie the first */
    /* The metric that stands for a point; needed unless the points stand apart. */
    const struct metric_spec *(*choose_lead)(const struct result *result, const char *swept);
    /* One that gets a table over the points as well. */
    const struct metric_spec *second_lead;

    /* Those that open a report, where points stand apart; by default the main ones. */
    const struct metric_spec *const *headlines;
    /* Whether a point of a list of several opens a report; by default all do. */
    bool (*stands_for_list)(const struct point *point);

    /* Where the score part depends on the point, and not on the metric. */
    enum score_part (*choose_score_part)(const struct point *point);

    const struct table_spec *tables;
    const struct bars_spec *bars; /* one, not a table */
    const struct view_spec *views;
    const struct sequence_spec *sequences;

    /* Why the speed in its samples is not its figure. Reads and writes are then charted apart. */
    const char *samples_note;

    bool decimal;       /* always in decimal units */
    bool in_iops;       /* its samples are charted as requests, not as bytes */
    bool timed_loads;   /* its headline points get a chart of latency percentiles */
    bool bursts;        /* its figures flatter: they open no report, and are set against others */
    bool tests_claims;  /* its loads are held against the makers' figures */
    bool tells;         /* its findings are listed, as are those of any kind with verdicts */
    bool unit_in_point; /* its only metric takes `unit` and `better` from the point */
};
