/* Decides from a request's head alone whether it is served, and by which route. */
#pragma once

#include <microhttpd.h>

#include "daemon/http/routes.h"

/* A refusal, or any other failure of a call. */
struct problem {
    unsigned status; /* 0 for the one that fits the error's kind */
    struct error error;
};

/* Fills in the call but for its body. Who may ask is settled before what is asked. */
const struct route *admission_check(struct MHD_Connection *connection, const char *method,
                                    struct call *call, struct problem *problem);
/* Whether any body follows the head. */
bool admission_expects_body(struct MHD_Connection *connection);
/* NULL if there is none. */
const char *admission_header(struct MHD_Connection *connection, const char *name);
