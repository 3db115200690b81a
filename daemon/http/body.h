/* Collects a request's body as its route asks: in memory, or in a nameless file. It starts as {0},
 * and must outlive the call that it lends its bytes to. */
#pragma once

#include "daemon/http/routes.h"

struct body {
    uint64_t size;
    struct buffer memory;
    bool spooled;
    int file;
    void *mapping;
};

bool body_check_size(const struct route *route, uint64_t size, struct error *error);
bool body_add(struct body *body, const struct route *route, const char *folder, const char *data,
              size_t size, struct error *error);
/* Once it is whole. */
bool body_lend(struct body *body, const struct route *route, struct call *call,
               struct error *error);
void body_free(struct body *body);
