/* An order for runs. A reader checks and plans it for every drive. Then it is either described, or
 * stored in turns and queued all at once. */
#pragma once

#include "daemon/lab/core/lab.h"

struct order;

/* A read. It borrows all until the order is freed. The key may be NULL; the same order with the
 * same key gives the same runs again. */
struct order *lab_plan_order(struct lab_context *context, const json_t *request,
                             const char *submitter, const char *idempotency_key,
                             struct error *error);
void lab_free_order(void *order);

/* A read, for a dry run: appends the plan of the drive at this place as JSON. */
bool order_describe(struct order *order, struct lab_context *context, size_t place,
                    struct buffer *out, struct error *error);
size_t order_count_drives(const struct order *order);

/* A write that goes on until the runs are queued. */
bool lab_queue_order(struct lab_context *context, struct order *order, struct error *error);
/* Their ids, once there are any. */
const json_t *order_runs(const struct order *order);
/* They were queued by an earlier order with this key. */
bool order_is_repeated(const struct order *order);
