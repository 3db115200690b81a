/* A result's samples laid along one axis, from which plots are drawn. It borrows the steps. */
#pragma once

#include "daemon/report/chart.h"

/* The steps follow each other without gaps. */
struct track {
    const struct step_record *steps;
    size_t step_count;
    enum abscissa abscissa;
    enum unit_system units;
    double limit_bytes; /* where a track by volume ends; 0 for no limit */
    struct chart_range range;
};

struct axis track_x_axis(enum abscissa abscissa, enum unit_system units);
struct axis track_y_axis(enum quantity quantity, enum unit_system units);
const char *quantity_label(enum quantity quantity);

/* Whether only a part of it is drawn, and its samples are merged. */
bool track_wants_detail(const struct track *track);
bool track_load_detail(const struct track *track, const struct sample_source *source,
                       struct error *error);

/* With a range, one point beyond each end is kept, so that lines reach the edges. */
void track_draw(const struct track *track, enum quantity quantity, struct chart *chart,
                struct plot *plot);
/* The phases and events of the first step as bands and marks. */
void track_annotate(const struct track *track, const struct outcome *outcome, struct chart *chart);
/* A band for each step, by its name. */
void track_name_steps(const struct track *track, struct chart *chart);
