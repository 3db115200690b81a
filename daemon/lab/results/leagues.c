#include "daemon/lab/results/leagues.h"

#include "daemon/report/comparison.h"
#include "db/leagues.h"
#include "db/runs.h"
#include "proto/text.h"

json_t *lab_list_leagues(struct lab_context *context, struct error *error)
{
    return db_list_leagues(context->db, error);
}

static json_t *load_guest(struct lab_context *context, const struct league *league,
                          struct error *error)
{
    json_auto_t *run = db_get_run(context->db, league->with, error);
    if (run == NULL)
        return NULL;
    bool belongs = text_equal(json_get_text(run, "suite"), league->suite);
    if (belongs && text_equal(json_get_text(run, "state"), "done"))
        return TAKE(run);
    error_write(error, ERROR_INVALID, "with: run %lld is no finished run of this suite",
                (long long)league->with);
    return NULL;
}

/* {target}, and with a guest its {id, drive}. */
static json_t *find_anchor(struct lab_context *context, const struct league *league,
                           struct error *error)
{
    if (league->with != 0)
        return load_guest(context, league, error);
    if (league->target != NULL)
        return json_pack("{s:o}", "target", json_text(league->target));
    return db_get_league_target(context->db, league->suite, error);
}

json_t *lab_choose_league(struct lab_context *context, const struct league *league,
                          struct error *error)
{
    json_auto_t *anchor = find_anchor(context, league, error);
    if (anchor == NULL)
        return NULL;
    const char *target = json_get_text_or_empty(anchor, "target");
    json_auto_t *members = db_list_league_runs(context->db, league->suite, target, error);
    if (members == NULL)
        return NULL;
    if (json_array_size(members) == 0) {
        error_write(error, ERROR_NOT_FOUND, "no %.20s drive has finished this suite", target);
        return NULL;
    }
    json_t *runs = json_array();
    for (size_t i = 0; i < json_array_size(members); i++) {
        const json_t *member = json_array_get(members, i);
        bool is_replaced = json_get_integer(member, "drive") == json_get_integer(anchor, "drive");
        json_array_append(runs, json_object_get(is_replaced ? anchor : member, "id"));
    }
    AUTO_FREE char *title = text_format("League table of %s", league->suite);
    json_t *choice = json_pack("{s:o,s:o}", "runs", runs, "title", json_text(title));
    if (json_array_size(runs) > COMPARISON_MAX_RUNS)
        json_set_text(choice, "group", "model");
    return choice;
}
