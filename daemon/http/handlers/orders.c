#include "daemon/http/handlers/orders.h"

#include "daemon/lab/orders/order.h"
#include "daemon/lab/runs/runs.h"

enum { MOST_DRIVES_OF_SMALL_ORDER = 8 };

/* Hundreds of plans or runs take hundreds of MiB, so they are written as the client takes them. */
struct answer {
    struct order *order; /* the call's */
    size_t next;
    bool has_items;
};

/* A run that has been deleted meanwhile is left out. */
static bool add_run(const struct answer *answer, struct lab_context *lab, struct buffer *out,
                    struct error *error)
{
    int64_t id = json_integer_value(json_array_get(order_runs(answer->order), answer->next));
    json_auto_t *run = lab_get_run(lab, id, error);
    if (run == NULL)
        return error->kind == ERROR_NOT_FOUND;
    json_write(out, run);
    return true;
}

static bool add_item(struct answer *answer, struct lab_context *lab, struct buffer *out,
                     struct error *error)
{
    AUTO_BUFFER struct buffer item = {0};
    bool is_dry = order_runs(answer->order) == NULL;
    if (is_dry && !order_describe(answer->order, lab, answer->next, &item, error))
        return false;
    if (!is_dry && !add_run(answer, lab, &item, error))
        return false;
    answer->next++;
    if (item.size == 0)
        return true;
    buffer_add_text(out, answer->has_items ? "," : "");
    buffer_add(out, item.data, item.size);
    answer->has_items = true;
    return true;
}

static bool add_piece(void *state, struct lab_context *lab, struct buffer *out, bool *ended,
                      struct error *error)
{
    struct answer *answer = state;
    size_t count = order_count_drives(answer->order);
    if (answer->next == 0)
        buffer_add_text(out, "{\"items\":[");
    while (answer->next < count && out->size < REPLY_PIECE_BYTES)
        if (!add_item(answer, lab, out, error))
            return false;
    *ended = answer->next == count;
    if (*ended)
        buffer_add_text(out, "],\"next\":null}\n");
    return true;
}

static bool reply_order(struct call *call)
{
    struct answer *answer = memory_new(1, sizeof *answer);
    answer->order = call->state;
    if (order_runs(answer->order) != NULL)
        call->reply.status = 201;
    return reply_stream(call, "application/json", (struct reply_source){add_piece, free, answer});
}

enum lane choose_order_lane(const struct call *call)
{
    size_t drives = json_array_size(json_object_get(call->json, "drives"));
    return drives <= MOST_DRIVES_OF_SMALL_ORDER ? LANE_LIGHT : LANE_HEAVY;
}

bool handle_plan_order(struct call *call, struct lab_context *lab, struct error *error)
{
    struct order *order =
        lab_plan_order(lab, call->json, call->caller.name, call->idempotency_key, error);
    if (order == NULL)
        return false;
    call->state = order;
    call->release_state = lab_free_order;
    call->changed_nothing = json_get_flag(call->json, "dry_run") || order_is_repeated(order);
    if (!call->changed_nothing)
        return true;
    return reply_order(call);
}

bool handle_queue_order(struct call *call, struct lab_context *lab, struct error *error)
{
    struct order *order = call->state;
    if (!lab_queue_order(lab, order, error))
        return false;
    if (lab_goes_on(lab))
        return true;
    call->changed_nothing = order_is_repeated(order);
    call->audit_detail = json_deep_copy(call->json);
    json_object_set_new(call->audit_detail, "runs", json_deep_copy(order_runs(order)));
    return reply_order(call);
}
