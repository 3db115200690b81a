#include "daemon/lab/agents/reviews.h"

#include "daemon/lab/results/analysis.h"
#include "db/runs.h"

static bool make_review(struct review *review, struct lab_context *context, struct error *error)
{
    review->is_made = true;
    json_auto_t *run = db_get_run(context->db, review->run, error);
    if (run == NULL)
        return error->kind == ERROR_NOT_FOUND;
    if (review->purpose == REVIEW_IF_COMPLETE)
        return lab_trial_is_complete(context, review->trial, review->attempt, &review->is_complete,
                                     error);
    review->outcomes = lab_work_out_trial(context, review->trial, review->attempt, error);
    return review->outcomes != NULL;
}

static bool make_reviews(void *state, struct lab_context *context, struct error *error)
{
    struct reviews *reviews = state;
    for (size_t i = 0; i < reviews->count; i++)
        if (!reviews->items[i].is_made && !make_review(&reviews->items[i], context, error))
            return false;
    return true;
}

void reviews_ask(struct reviews *reviews, struct lab_context *context, struct review review)
{
    *ARRAY_APPEND(reviews->items, reviews->count) = review;
    lab_go_on_after(context, make_reviews, reviews);
}

struct review *reviews_find(const struct reviews *reviews, uint64_t job,
                            enum review_purpose purpose)
{
    for (size_t i = 0; i < reviews->count; i++) {
        struct review *review = &reviews->items[i];
        if (review->is_made && review->job == job && review->purpose == purpose)
            return review;
    }
    return NULL;
}

void reviews_free(void *reviews)
{
    struct reviews *owned = reviews;
    for (size_t i = 0; i < owned->count; i++)
        json_decref(owned->items[i].outcomes);
    free(owned->items);
    free(owned);
}
