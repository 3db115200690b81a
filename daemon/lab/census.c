#include "daemon/lab/census.h"

#include "daemon/lab/drives.h"
#include "db/census.h"

enum { MORE_THAN_ANY_LAB_HAS = 1000000 };

json_t *lab_list_all_benches(struct lab_context *context, struct error *error)
{
    return lab_list_benches(context, &(struct page){.limit = MORE_THAN_ANY_LAB_HAS}, error);
}

json_t *lab_list_all_drives(struct lab_context *context, struct error *error)
{
    return lab_list_drives(context, &(struct drive_filter){0},
                           &(struct page){.limit = MORE_THAN_ANY_LAB_HAS}, error);
}

json_t *lab_take_census(struct lab_context *context, struct error *error)
{
    json_auto_t *benches = lab_list_all_benches(context, error);
    json_auto_t *drives = benches != NULL ? lab_list_all_drives(context, error) : NULL;
    json_auto_t *runs = drives != NULL ? db_count_runs_by_state(context->db, error) : NULL;
    int64_t bytes = 0;
    if (runs == NULL || !db_measure_size(context->db, &bytes, error))
        return NULL;
    return json_pack("{s:O, s:O, s:O, s:I}", "benches", benches, "drives", drives, "runs", runs,
                     "store_bytes", (json_int_t)bytes);
}
