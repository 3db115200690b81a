#include "daemon/lab/imports/imports.h"

#include <inttypes.h>
#include <math.h>
#include <sodium.h>

#include "daemon/import/letters.h"
#include "daemon/lab/imports/drives.h"
#include "daemon/lab/imports/imported_run.h"
#include "daemon/lab/imports/matching.h"
#include "daemon/lab/imports/sheets.h"
#include "daemon/lab/runs/runs.h"
#include "db/drives.h"
#include "db/imported_drives.h"
#include "db/imports.h"
#include "proto/clock.h"
#include "proto/text.h"
#include "proto/units.h"

/* One drive is sold as 480, 500 and 512 GB, and may be given in GiB. */
static const double CAPACITY_SLACK = 0.15;

struct storing {
    struct lab_context *context;
    const struct upload *upload;
    struct imported_file file;
    int64_t import; /* 0 until the file is stored */
    json_t *drives, *runs, *notes;
};

static struct figure capacity_text(uint64_t bytes)
{
    return units_format_size((double)bytes, UNITS_DECIMAL);
}

static bool capacities_differ(uint64_t one_bytes, uint64_t other_bytes)
{
    return fabs((double)one_bytes - (double)other_bytes) > CAPACITY_SLACK * (double)other_bytes;
}

static bool take_named_drive(struct db *db, struct upload *upload, struct error *error)
{
    struct import_options *options = &upload->options;
    upload->named_drive = db_get_drive(db, upload->drive, error);
    if (upload->named_drive == NULL && error->kind == ERROR_NOT_FOUND)
        return error_set(error, ERROR_INVALID, "drive: there is none with the number %" PRId64,
                         upload->drive);
    if (upload->named_drive == NULL)
        return false;
    if (options->model != NULL)
        return error_set(error, ERROR_INVALID, "model: give either a drive or a model, not both");
    const char *label = json_get_text_or_empty(upload->named_drive, "label");
    options->model = label[0] != '\0' ? label : "drive";
    uint64_t own_bytes = json_get_count(upload->named_drive, "capacity_bytes");
    bool is_known =
        own_bytes != 0 && !text_equal(json_get_text(upload->named_drive, "target"), "imported");
    if (is_known && options->capacity_bytes != 0 &&
        capacities_differ(options->capacity_bytes, own_bytes))
        return error_set(error, ERROR_INVALID, "capacity: drive %" PRId64 " has %s, not %s",
                         upload->drive, capacity_text(own_bytes).text,
                         capacity_text(options->capacity_bytes).text);
    if (is_known || options->capacity_bytes == 0)
        options->capacity_bytes = own_bytes;
    return true;
}

/* A series needs none if the imported drive of its model has one. */
static bool recall_capacity(struct db *db, struct upload *upload, struct error *error)
{
    struct import_options *options = &upload->options;
    if (options->kind == NULL || options->model == NULL || options->capacity_bytes != 0)
        return true;
    json_auto_t *drives = matching_load_drives(db, error);
    if (drives == NULL)
        return false;
    AUTO_FREE char *lower_model = letters_lower(options->model);
    json_auto_t *row = json_pack("{s:s, s:s}", "model", options->model, "lower_model", lower_model);
    json_auto_t *notes = json_array();
    const json_t *drive = NULL;
    if (!matching_find_one(drives, upload, row, notes, &drive, error))
        return false;
    options->capacity_bytes = json_get_count(drive, "capacity_bytes");
    return true;
}

/* Without the drives' names, so that renaming or merging them changes nothing. */
static void hash_meaning(struct upload *upload)
{
    const struct series *series = &upload->import.series;
    AUTO_BUFFER struct buffer meaning = {0};
    size_t index;
    const json_t *drive;
    json_array_foreach (upload->import.drives, index, drive)
        json_write(&meaning, json_object_get(drive, "trials"));
    if (series->count > 0)
        buffer_format(&meaning, "%" PRIu64, upload->options.capacity_bytes);
    samples_pack(series->items, series->count, &meaning);
    unsigned char hash[crypto_hash_sha256_BYTES];
    crypto_hash_sha256(hash, (const unsigned char *)buffer_text(&meaning), meaning.size);
    sodium_bin2hex(upload->meaning, sizeof upload->meaning, hash, sizeof hash);
}

bool lab_read_upload(struct lab_context *context, struct upload *upload, struct error *error)
{
    bool has_drive = upload->drive != 0 ? take_named_drive(context->db, upload, error)
                                        : recall_capacity(context->db, upload, error);
    if (!has_drive)
        return false;
    if (!import_read(upload->data, upload->size, &upload->options, &upload->import, error))
        return false;
    size_t count = json_array_size(upload->import.drives);
    if (upload->drive != 0 && count > 1)
        return error_set(error, ERROR_INVALID,
                         "drive: the file names %zu drives, so it cannot be all of one", count);
    hash_meaning(upload);
    return true;
}

static bool store_file(struct storing *storing, struct error *error)
{
    if (storing->import == 0)
        storing->import =
            db_add_import(storing->context->db, &storing->file, clock_wall_ms(), error);
    return storing->import != 0;
}

/* drive is NULL for a new one. */
static bool keep_capacity(struct storing *storing, int64_t id, const json_t *drive,
                          struct error *error)
{
    uint64_t given_bytes = storing->upload->options.capacity_bytes;
    uint64_t own_bytes = json_get_count(drive, "capacity_bytes");
    bool is_imported = drive == NULL || text_equal(json_get_text(drive, "target"), "imported");
    if (given_bytes == 0 || !is_imported)
        return true;
    if (own_bytes != 0 && capacities_differ(given_bytes, own_bytes))
        json_array_append_new(
            storing->notes,
            json_sprintf("The drive had %s, and now has %s. Its earlier runs keep theirs until you "
                         "set the drive's capacity.",
                         capacity_text(own_bytes).text, capacity_text(given_bytes).text));
    return db_set_drive_capacity(storing->context->db, id, given_bytes, error);
}

static int64_t store_new_run(struct storing *storing, const json_t *row, const json_t *drive,
                             struct error *error)
{
    struct db *db = storing->context->db;
    int64_t id = drive != NULL ? json_get_integer(drive, "id")
                               : lab_add_imported_drive(db, json_get_text(row, "model"), error);
    if (id == 0)
        return 0;
    if (!keep_capacity(storing, id, drive, error))
        return 0;
    if (!store_file(storing, error))
        return 0;
    struct run_origin origin = {storing->import, id, storing->file.submitter};
    return imported_run_store(storing->context, storing->upload, row, origin, error);
}

static bool store_results(struct storing *storing, const json_t *row, struct error *error)
{
    const json_t *drive = NULL;
    if (!matching_find_one(storing->drives, storing->upload, row, storing->notes, &drive, error))
        return false;
    int64_t run = 0;
    if (!db_find_imported_run(storing->context->db, &storing->file, json_get_integer(drive, "id"),
                              &run, error))
        return false;
    if (run == 0)
        run = store_new_run(storing, row, drive, error);
    json_array_append_new(storing->runs, json_integer(run));
    return run != 0;
}

/* Its sheets are applied even so: the lab may have got one of its drives since. */
static bool store_sheets_file(struct storing *storing, const json_t *sheets, bool *repeated,
                              struct error *error)
{
    int64_t known = 0;
    if (!db_find_import(storing->context->db, &storing->file, &known, error))
        return false;
    *repeated = known != 0;
    for (size_t i = 0; !*repeated && i < json_array_size(sheets); i++)
        if (!text_equal(json_get_text(json_array_get(sheets, i), "outcome"), "unmatched"))
            return store_file(storing, error);
    return true;
}

json_t *lab_store_upload(struct lab_context *context, const struct upload *upload,
                         const char *submitter, bool *changed, struct error *error)
{
    const struct import *import = &upload->import;
    int64_t changes = db_count_changes(context->db);
    json_auto_t *drives = matching_load_drives(context->db, error);
    json_auto_t *sheets =
        drives != NULL ? sheets_apply(context, drives, upload, true, error) : NULL;
    if (sheets == NULL)
        return NULL;
    json_auto_t *ids = json_array();
    json_auto_t *notes = json_deep_copy(import->notes);
    struct storing storing = {.context = context,
                              .upload = upload,
                              .file = {upload->meaning, upload->options.file_name, import->format,
                                       submitter, upload->data, upload->size},
                              .drives = drives,
                              .runs = ids,
                              .notes = notes};
    bool has_sheets = json_array_size(sheets) > 0;
    for (size_t i = 0; !has_sheets && i < json_array_size(import->drives); i++)
        if (!store_results(&storing, json_array_get(import->drives, i), error))
            return NULL;
    bool repeated = storing.import == 0;
    if (has_sheets && !store_sheets_file(&storing, sheets, &repeated, error))
        return NULL;
    *changed = db_count_changes(context->db) != changes;
    json_t *runs = lab_get_runs(context, ids, error);
    if (runs == NULL)
        return NULL;
    return json_pack("{s:o, s:n, s:s, s:b, s:O, s:O}", "items", runs, "next", "format",
                     import->format, "repeated", repeated, "notes", notes, "sheets", sheets);
}

void lab_free_upload(struct upload *upload)
{
    import_free(&upload->import);
    json_decref(upload->named_drive);
}

json_t *lab_list_imports(struct lab_context *context, struct page *page, struct error *error)
{
    return lab_close_page(db_list_imports(context->db, page->after, page->limit + 1, error), page);
}

json_t *lab_load_original(struct lab_context *context, int64_t id, struct buffer *original,
                          struct error *error)
{
    json_auto_t *import = db_get_import(context->db, id, error);
    if (import == NULL)
        return NULL;
    if (!db_load_import_original(context->db, id, original, error))
        return NULL;
    return TAKE(import);
}
