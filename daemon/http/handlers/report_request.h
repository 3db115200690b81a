/* Turns the parameters that the /compare routes share into a report. */
#pragma once

#include "daemon/http/call.h"
#include "daemon/http/selection.h"
#include "daemon/report/report.h"

#define RANGE_QUERY "from to"
#define PICTURE_QUERY "width height highlight layout"
#define COMPARE_QUERY                                                                              \
    "runs name league with " SELECTION_QUERY                                                       \
    " all skip_missing group title weights form sections reference units rows points"

/* A report, and what it borrows from. It starts as {0}, and owns all three. */
struct report_request {
    json_t *choice;
    struct comparison *comparison;
    struct report *report;
};

#define AUTO_REPORT_REQUEST CLEANUP(report_request_free)

/* The runs that the call chooses, in the shape of a saved comparison. The caller owns it. */
json_t *report_request_read_choice(const struct call *call, struct lab_context *lab,
                                   struct error *error);
/* If a saved comparison follows a selection, sets its runs to those that match today. */
bool report_request_follow_selection(struct lab_context *lab, json_t *saved, struct error *error);
/* Loads the runs that the call chooses, and lays their report out. */
bool report_request_open(const struct call *call, struct lab_context *lab,
                         struct report_request *request, struct error *error);
/* For a request that has its comparison already; false if that is NULL. */
bool report_request_lay_out(const struct call *call, struct report_request *request,
                            struct error *error);
/* With an id in `only`, no other chart is made. */
bool report_request_add_charts(struct lab_context *lab, struct report *report, const char *only,
                               struct error *error);
void report_request_free(struct report_request *request);
