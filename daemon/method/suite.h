/* A parsed suite, as the planner sees it. The suite owns everything in it. */
#pragma once

#include "daemon/method/limits/limits.h"
#include "daemon/method/method.h"

struct test {
    char *id;
    char *title; /* or NULL */
    char *kind;
    json_t *settings;
    uint64_t repeats; /* no part of its definition */
    json_t *headline; /* true, false, or the values of settings that a headline point has */
};

struct suite {
    char *title;
    char *description;
    json_t *method;
    struct test *tests;
    size_t test_count;
    struct arena arena; /* of the limits */
    struct limits limits;
    int64_t baseline; /* a run's id, or 0 */
};
