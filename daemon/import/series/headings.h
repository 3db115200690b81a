/* What the heading of a series' column says. */
#pragma once

#include "daemon/import/numbers.h"

enum speed_match {
    SPEED_OF_OTHER, /* reads, a limit, or anything that is not known */
    SPEED_UNNAMED,  /* "Speed", "MB/s" */
    SPEED_OF_WRITES,
};

/* "Speed (MB/s)", "time_ms", "wkB/s". NULL if it names none that is known. */
const struct known_unit *heading_unit(const char *heading);
/* The words of the drive's model, which may be NULL, say nothing against a speed. */
enum speed_match heading_match_speed(const char *heading, const char *model);
/* "Time", "elapsed_ms" and "s", but not "Latency (ms)" or "Time (ticks)". */
bool heading_names_time(const char *heading);
/* "Written (GB)", "Position (%)", "GiB". The unit is the column's, which may stand in its cells. */
bool heading_names_volume(const char *heading, const struct known_unit *unit);
