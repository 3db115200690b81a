#include "daemon/lab/admin/census.h"

#include "daemon/lab/library/drives.h"
#include "db/census.h"

enum { MORE_THAN_ANY_LAB_HAS = 1000000, DRIVES_AT_A_TIME = 100 };

json_t *lab_list_all_benches(struct lab_context *context, struct error *error)
{
    return lab_list_benches(context, &(struct page){.limit = MORE_THAN_ANY_LAB_HAS}, error);
}

bool lab_visit_all_drives(struct lab_context *context, void (*visit)(void *owner, json_t *drive),
                          void *owner, struct error *error)
{
    for (int64_t after = 0;;) {
        struct page page = {.after = after, .limit = DRIVES_AT_A_TIME};
        json_auto_t *drives = lab_list_drives(context, &(struct drive_filter){0}, &page, error);
        size_t index;
        json_t *drive;
        json_array_foreach (drives, index, drive) {
            after = json_get_integer(drive, "id");
            visit(owner, drive);
        }
        if (json_array_size(drives) < DRIVES_AT_A_TIME)
            return drives != NULL;
    }
}

static void add_in_brief(void *drives, json_t *drive)
{
    static const char *const keys[] = {"id", "bench", "label", "state", "activity"};
    json_t *brief = json_object();
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        json_object_set(brief, keys[i], json_object_get(drive, keys[i]));
    json_array_append_new(drives, brief);
}

json_t *lab_take_census(struct lab_context *context, struct error *error)
{
    json_auto_t *benches = lab_list_all_benches(context, error);
    json_auto_t *drives = json_array();
    if (benches == NULL)
        return NULL;
    if (!lab_visit_all_drives(context, add_in_brief, drives, error))
        return NULL;
    json_auto_t *runs = db_count_runs_by_state(context->db, error);
    json_auto_t *acceptances = db_count_runs_by_acceptance(context->db, error);
    int64_t bytes = 0;
    if (runs == NULL || acceptances == NULL)
        return NULL;
    if (!db_measure_size(context->db, &bytes, error))
        return NULL;
    return json_pack("{s:O, s:O, s:O, s:O, s:I}", "benches", benches, "drives", drives, "runs",
                     runs, "acceptances", acceptances, "store_bytes", (json_int_t)bytes);
}
