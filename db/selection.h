/* Chooses drives or runs by what they have in common. */
#pragma once

#include <stdint.h>

/* Each text must match whole. NULL and 0 match all. A drive has a suite or a date if one of its
 * runs has; a run's date is that of its end, or until then of its order. */
struct selection {
    const char *bench, *model, *firmware, *tag, *target, *suite;
    int64_t since_ms, until_ms;
};

/* For this folder's queries: conditions on drives d, benches b and runs r. They take the parameters
 * 1 to 8, from SELECTION_ARGS. */
#define SELECTION_ARGS(selection)                                                                  \
    SQL_STR((selection)->bench), SQL_STR((selection)->model), SQL_STR((selection)->firmware),      \
        SQL_STR((selection)->tag), SQL_STR((selection)->target), SQL_STR((selection)->suite),      \
        SQL_ID((selection)->since_ms), SQL_ID((selection)->until_ms)

#define RUN_HAS_SUITE_AND_DATE                                                                     \
    "(?6 IS NULL OR r.suite = ?6) AND (?7 IS NULL OR coalesce(r.ended_ms, r.created_ms) >= ?7)"    \
    " AND (?8 IS NULL OR coalesce(r.ended_ms, r.created_ms) <= ?8)"

#define DRIVE_HAS_TAG "?4 IN (SELECT value FROM json_each(d.spec, '$.tags'))"

#define RUN_IS_SELECTED                                                                            \
    "(?1 IS NULL OR r.bench = ?1) AND (?2 IS NULL OR d.model = ?2)"                                \
    " AND (?3 IS NULL OR r.firmware = ?3)"                                                         \
    " AND (?4 IS NULL OR ?4 IN (SELECT value FROM json_each(r.tags)) OR " DRIVE_HAS_TAG ")"        \
    " AND (?5 IS NULL OR r.target = ?5) AND " RUN_HAS_SUITE_AND_DATE

#define DRIVE_IS_SELECTED                                                                          \
    "(?1 IS NULL OR b.name = ?1) AND (?2 IS NULL OR d.model = ?2)"                                 \
    " AND (?3 IS NULL OR d.firmware = ?3) AND (?4 IS NULL OR " DRIVE_HAS_TAG ")"                   \
    " AND (?5 IS NULL OR d.target = ?5) AND (coalesce(?6, ?7, ?8) IS NULL OR EXISTS"               \
    " (SELECT 1 FROM runs r WHERE r.drive = d.id AND " RUN_HAS_SUITE_AND_DATE "))"

/* A run's label in lists and comparisons: "Alpha 500, with heatsink". */
#define RUN_LABEL "coalesce(d.label, d.model) || coalesce(', ' || r.label, '')"
