#include "daemon/lab/imports/drives.h"

#include <inttypes.h>
#include <string.h>

#include "daemon/import/import.h"
#include "daemon/import/letters.h"
#include "daemon/lab/results/acceptance.h"
#include "daemon/lab/results/analysis.h"
#include "daemon/lab/runs/runs.h"
#include "db/drives.h"
#include "db/imported_drives.h"
#include "proto/clock.h"
#include "proto/text.h"
#include "proto/traits.h"

/* Imported results of one model share a drive. The caller frees the key. */
static char *key_of(const char *model)
{
    AUTO_FREE char *lower_model = letters_lower(model);
    return text_format("imported/%s", lower_model);
}

int64_t lab_add_imported_drive(struct db *db, const char *model, struct error *error)
{
    AUTO_FREE char *key = key_of(model);
    struct drive_traits traits = {.target = TARGET_IMPORTED};
    json_auto_t *described =
        json_pack("{s:s, s:o}", "model", model, "traits", traits_to_json(&traits));
    return db_save_drive(db, key, 0, described, clock_wall_ms(), error);
}

static bool check_imported(const json_t *drive, const char *deed, struct error *error)
{
    if (text_equal(json_get_text(drive, "target"), "imported"))
        return true;
    return error_set(error, ERROR_CONFLICT,
                     "only an imported drive can be %s, and drive %" PRId64 " is the lab's own",
                     deed, json_get_integer(drive, "id"));
}

static bool rename_drive(struct db *db, int64_t id, const char *written, struct error *error)
{
    AUTO_FREE char *copy = memory_copy_text(written != NULL ? written : "");
    const char *model = text_trim(copy);
    if (model[0] == '\0' || strlen(model) > IMPORT_MAX_NAME_BYTES)
        return error_set(error, ERROR_INVALID, "\"model\" must have 1 to %d bytes",
                         IMPORT_MAX_NAME_BYTES);
    AUTO_FREE char *key = key_of(model);
    int64_t namesake = 0;
    if (!db_find_drive(db, key, &namesake, error))
        return false;
    if (namesake != 0 && namesake != id)
        return error_set(error, ERROR_CONFLICT,
                         "\"model\" is that of the imported drive %" PRId64
                         ": merge this one into it, or choose another name",
                         namesake);
    return db_rename_drive(db, id, key, model, error);
}

static bool analyse_series(struct lab_context *context, const json_t *series,
                           uint64_t capacity_bytes, struct error *error)
{
    json_auto_t *flags = json_array();
    size_t index;
    json_t *flag;
    json_array_foreach (json_object_get(series, "flags"), index, flag)
        if (!text_equal(json_get_text(flag, "code"), IMPORT_VOLUME_FLAG))
            json_array_append(flags, flag);
    if (!import_check_volume(json_get_text(series, "kind"), json_get_number(series, "write_bytes"),
                             capacity_bytes, flags, error))
        return error_prefix(error, "run %" PRId64, json_get_integer(series, "run"));
    if (!db_set_planned_flags(context->db, json_get_integer(series, "id"), flags, error))
        return false;
    return lab_analyse_trial(context, json_get_integer(series, "trial"), 1, error);
}

/* The drive's imported runs take its capacity, which its series' verdicts rest on. */
static bool apply_capacity(struct lab_context *context, int64_t id, uint64_t capacity_bytes,
                           struct error *error)
{
    if (!db_spread_drive_capacity(context->db, id, error))
        return false;
    json_auto_t *all = db_list_imported_series(context->db, id, error);
    for (size_t i = 0; i < json_array_size(all); i++)
        if (!analyse_series(context, json_array_get(all, i), capacity_bytes, error))
            return false;
    return all != NULL;
}

static bool resize_drive(struct lab_context *context, int64_t id, uint64_t capacity_bytes,
                         struct error *error)
{
    if (capacity_bytes == 0)
        return error_set(error, ERROR_INVALID, "\"capacity_bytes\" must be above 0");
    if (!db_set_drive_capacity(context->db, id, capacity_bytes, error))
        return false;
    return apply_capacity(context, id, capacity_bytes, error);
}

bool lab_edit_imported_drive(struct lab_context *context, const json_t *drive,
                             const json_t *changes, struct error *error)
{
    int64_t id = json_get_integer(drive, "id");
    bool renames = json_object_get(changes, "model") != NULL;
    bool resizes = json_object_get(changes, "capacity_bytes") != NULL;
    if ((renames || resizes) && !check_imported(drive, "given another model or capacity", error))
        return false;
    if (renames && !rename_drive(context->db, id, json_get_text(changes, "model"), error))
        return false;
    if (!resizes)
        return true;
    return resize_drive(context, id, json_get_count(changes, "capacity_bytes"), error);
}

static bool merge_sheets(struct db *db, const json_t *from, const json_t *into, struct error *error)
{
    json_t *own = json_object_get(from, "spec"), *sheet = json_object_get(into, "spec");
    /* A price goes only with its own currency and date. */
    json_t *without_price = json_object_get(sheet, "price") != NULL ? own : sheet;
    if (json_object_get(own, "price") != NULL) {
        json_object_del(without_price, "currency");
        json_object_del(without_price, "price_date");
    }
    json_object_update_missing(sheet, own);
    return db_set_drive_spec(db, json_get_integer(into, "id"), sheet, error);
}

static bool merge_capacities(struct lab_context *context, const json_t *from, const json_t *into,
                             struct error *error)
{
    int64_t id = json_get_integer(into, "id");
    uint64_t own_bytes = json_get_count(from, "capacity_bytes");
    uint64_t capacity_bytes = json_get_count(into, "capacity_bytes");
    if (capacity_bytes != 0)
        return apply_capacity(context, id, capacity_bytes, error);
    if (own_bytes == 0 || !text_equal(json_get_text(into, "target"), "imported"))
        return true;
    return resize_drive(context, id, own_bytes, error);
}

int64_t lab_merge_drive(struct lab_context *context, int64_t id, const json_t *request,
                        struct error *error)
{
    static const struct member_spec members[] = {{"into", MEMBER_INTEGER, true}, {0}};
    struct db *db = context->db;
    json_auto_t *from = db_get_drive(db, id, error);
    if (from == NULL)
        return 0;
    if (!check_imported(from, "merged into another", error))
        return 0;
    if (!json_check_members(request, members, error))
        return 0;
    int64_t into_id = json_get_integer(request, "into");
    json_auto_t *into = db_get_drive(db, into_id, error);
    if (into_id == id || (into == NULL && error->kind == ERROR_NOT_FOUND)) {
        error_write(error, ERROR_INVALID, "\"into\" must be the number of another drive");
        return 0;
    }
    if (into == NULL)
        return 0;
    if (!db_move_drive_runs(db, id, into_id, error))
        return 0;
    if (!merge_sheets(db, from, into, error))
        return 0;
    if (!merge_capacities(context, from, into, error))
        return 0;
    if (!lab_judge_drive(context, into_id, error))
        return 0;
    return db_delete_drive(db, id, error) ? into_id : 0;
}

bool lab_delete_drive(struct lab_context *context, int64_t id, bool with_runs, struct error *error)
{
    json_auto_t *drive = db_get_drive(context->db, id, error);
    if (drive == NULL)
        return false;
    if (!check_imported(drive, "deleted", error))
        return false;
    json_auto_t *runs = db_list_drive_runs(context->db, id, error);
    if (runs == NULL)
        return false;
    size_t count = json_array_size(runs);
    if (count > 0 && !with_runs)
        return error_set(error, ERROR_CONFLICT,
                         "drive %" PRId64 " has %zu run%s: merge it into another drive, or delete "
                         "it with its runs",
                         id, count, count > 1 ? "s" : "");
    for (size_t i = 0; i < count; i++)
        if (!lab_delete_run(context, json_get_integer(json_array_get(runs, i), "id"), error))
            return false;
    return db_delete_drive(context->db, id, error);
}
