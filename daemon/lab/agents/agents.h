/* The daemon's side of the agent protocol. All are writes. only_bench is the bench that the
 * caller's token is bound to, or NULL. The caller owns the answer. */
#pragma once

#include "daemon/lab/agents/reviews.h"

json_t *lab_take_hello(struct lab_context *context, const char *only_bench, const json_t *request,
                       struct error *error);
/* With no orders to give it makes its task wait; the last run's answer is the one to send. */
json_t *lab_take_poll(struct lab_context *context, const char *only_bench, const json_t *request,
                      struct error *error);
/* It may make its task go on; the last turn's answer is the one to send. */
json_t *lab_take_report(struct lab_context *context, const char *only_bench, const json_t *request,
                        struct reviews *reviews, struct error *error);
