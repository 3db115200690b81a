#include "agent/steps/order.h"

bool order_read(const json_t *json, struct order *order, struct error *error)
{
    order->job = (struct engine_job){.id = json_get_count(json, "job"),
                                     .after_job = json_get_count(json, "after_job"),
                                     .pause_ns = json_get_count(json, "pause_ns"),
                                     .opens_run = json_get_flag(json, "opens_run"),
                                     .keeps_drive = json_get_flag(json, "keeps_drive")};
    order->closes_run = json_get_flag(json, "closes_run");
    const json_t *steps = json_object_get(json, "steps");
    for (size_t i = 0; i < json_array_size(steps); i++) {
        struct step *step = ARRAY_APPEND(order->steps, order->step_count);
        if (!step_from_json(json_array_get(steps, i), step, error))
            return error_prefix(error,
                                "the agent (version " SSDLAB_VERSION ") cannot read the job");
        order->job.writes |= step_writes(step);
        order->job.tests_data |= step_pages(step) != NULL;
        order->job.needs_data |= step_pages(step) != NULL && step->pages.kept;
    }
    return steps_check_streams(order->steps, order->step_count, error);
}

void order_free(struct order *order)
{
    free(order->steps);
    *order = (struct order){0};
}
