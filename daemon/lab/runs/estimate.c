#include "daemon/lab/runs/estimate.h"

#include "db/history.h"
#include "proto/text.h"

/* Reading each drive's own history would make the plan of a whole delivery slow. */
enum { MOST_OWN_ESTIMATES = 24, MOST_PRECEDENTS = 3 };

static void set_basis(json_t *source, const char *basis, const char *message)
{
    json_set_text(source, "basis", basis);
    json_set_text(source, "message", message);
}

static void take_precedents(json_t *source, const json_t *precedents, int64_t own_drive)
{
    bool is_own = json_get_integer(json_array_get(precedents, 0), "drive") == own_drive;
    json_t *runs = json_object_get(source, "runs");
    AUTO_BUFFER struct buffer numbers = {0};
    size_t index;
    const json_t *run;
    json_array_foreach (precedents, index, run) {
        if (is_own && json_get_integer(run, "drive") != own_drive)
            continue;
        json_array_append(runs, json_object_get(run, "id"));
        buffer_format(&numbers, "%s#%lld", numbers.size > 0 ? ", " : "",
                      (long long)json_get_integer(run, "id"));
    }
    AUTO_FREE char *message =
        text_format("Estimated from this %s's earlier %s %s.", is_own ? "drive" : "model",
                    json_array_size(runs) > 1 ? "runs" : "run", buffer_text(&numbers));
    set_basis(source, is_own ? "drive" : "model", message);
}

static json_t *claims_of(const json_t *drive)
{
    json_t *claims = json_object();
    const char *key;
    json_t *value;
    json_object_foreach (json_object_get(drive, "spec"), key, value)
        if (text_starts_with(key, "claimed_") && json_is_number(value))
            json_object_set(claims, key, value);
    return claims;
}

json_t *estimate_find_source(struct db *db, const json_t *drive, const json_t *order,
                             struct error *error)
{
    struct precedent_search search = {
        .drive = json_get_integer(drive, "id"),
        .suite = json_get_text(order, "suite"),
        .prefers_own = json_array_size(json_object_get(order, "drives")) <= MOST_OWN_ESTIMATES,
        .limit = MOST_PRECEDENTS};
    json_auto_t *precedents = db_find_precedents(db, &search, error);
    if (precedents == NULL)
        return NULL;
    const char *interface = json_get_text_or_empty(drive, "interface");
    json_t *source =
        json_pack("{s:s, s:o, s:[]}", "interface", interface, "claims", claims_of(drive), "runs");
    if (json_array_size(precedents) > 0) {
        take_precedents(source, precedents, search.prefers_own ? search.drive : 0);
    } else if (json_object_size(json_object_get(source, "claims")) > 0) {
        set_basis(source, "spec-sheet",
                  "Estimated from its spec sheet, with writes at half the claimed speed.");
    } else {
        AUTO_FREE char *message = text_format(
            "A guess, for a typical %s drive: this model has no earlier run and no claimed speed.",
            pace_typical_name(interface));
        set_basis(source, "interface", message);
    }
    return source;
}

static void learn_job(struct drive_pace *pace, const json_t *job)
{
    uint64_t elapsed_ns = 0, write_bytes = 0;
    size_t index;
    const json_t *ended;
    json_array_foreach (json_object_get(job, "steps"), index, ended) {
        struct step step;
        struct error unreadable;
        if (!step_from_json(json_object_get(ended, "step"), &step, &unreadable))
            return;
        uint64_t step_ns = json_get_count(ended, "elapsed_ns");
        uint64_t written_bytes = json_get_count(ended, "write_bytes");
        pace_learn_step(pace, &step, step_ns, json_get_count(ended, "read_bytes") + written_bytes);
        write_bytes += written_bytes;
        /* A simulated drive's pause is a step too, and streams run at once. */
        bool runs_with_next = step.kind == STEP_LOAD && step.load.with_next;
        if (!text_equal(step.name, "pause") && !runs_with_next)
            elapsed_ns += step_ns;
    }
    pace_learn_job(pace, json_get_text_or_empty(job, "planned"), elapsed_ns, write_bytes);
}

bool estimate_load_pace(struct db *db, const json_t *source, struct drive_pace *pace,
                        struct error *error)
{
    *pace = pace_of_interface(json_get_text(source, "interface"));
    pace_take_claims(pace, json_object_get(source, "claims"));
    size_t index;
    const json_t *run;
    json_array_foreach (json_object_get(source, "runs"), index, run) {
        json_auto_t *jobs = db_list_job_costs(db, json_integer_value(run), error);
        if (jobs == NULL)
            return false;
        for (size_t i = 0; i < json_array_size(jobs); i++)
            learn_job(pace, json_array_get(jobs, i));
    }
    return true;
}

json_t *estimate_describe(const json_t *source)
{
    return json_pack("{s:O, s:O, s:O}", "basis", json_object_get(source, "basis"), "runs",
                     json_object_get(source, "runs"), "message",
                     json_object_get(source, "message"));
}
